#include "ocean/grids/tiff_band.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"
#include "ocean/grids/grid.h"
#include "ocean/grids/grid_file.h"

#include <string.h>

TiffLibrary tiff;

static const double LARGEST_BLOCK = 1e9; // bytes
enum { MOST_PICTURES = 64 };             // that are searched for a mask

static _Thread_local char complaint[200];

PRINTF_LIKE(2, 0) static void note_complaint(const char *where, const char *format, va_list rest) {
    (void)where;
    vsnprintf(complaint, sizeof complaint, format, rest);
}

// Some errors name the file, which is not for a server to show.
bool tiff_refuse_as_damaged(Error *error) {
    text_make_printable(complaint);
    return FAIL(error, ERROR_INPUT, "is damaged or cut short (%s); copy or export it again",
                complaint[0] && !strchr(complaint, '/') ? complaint : "libtiff cannot read it");
}

static size_t bytes_a_row(const TiffBand *band) {
    return ((size_t)band->block_width * band->stride * band->bits + 7) / 8;
}

static bool read_samples(TiffBand *band, uint16_t sample, Error *error) {
    uint16_t planes = 0;
    tiff.TIFFGetFieldDefaulted(band->file, TIFFTAG_BITSPERSAMPLE, &band->bits);
    tiff.TIFFGetFieldDefaulted(band->file, TIFFTAG_SAMPLEFORMAT, &band->format);
    tiff.TIFFGetFieldDefaulted(band->file, TIFFTAG_SAMPLESPERPIXEL, &band->stride);
    tiff.TIFFGetFieldDefaulted(band->file, TIFFTAG_PLANARCONFIG, &planes);
    if (sample >= band->stride)
        return tiff_refuse_as_damaged(error);
    *(planes == PLANARCONFIG_SEPARATE ? &band->plane : &band->first) = sample;
    if (planes == PLANARCONFIG_SEPARATE)
        band->stride = 1;
    unsigned bits = band->bits;
    bool is_short = band->format != SAMPLEFORMAT_IEEEFP && (bits == 1 || bits == 8 || bits == 16);
    return (band->format <= SAMPLEFORMAT_IEEEFP && (is_short || bits == 32 || bits == 64)) ||
           FAIL(error, ERROR_INPUT, "has %u-bit samples of a rare kind; export it as Float32",
                bits);
}

static bool read_blocks(TiffBand *band, Error *error) {
    tiff.TIFFGetField(band->file, TIFFTAG_IMAGEWIDTH, &band->width);
    tiff.TIFFGetField(band->file, TIFFTAG_IMAGELENGTH, &band->height);
    band->tiled = tiff.TIFFIsTiled(band->file);
    band->block_width = band->width;
    if (band->tiled) {
        tiff.TIFFGetField(band->file, TIFFTAG_TILEWIDTH, &band->block_width);
        tiff.TIFFGetField(band->file, TIFFTAG_TILELENGTH, &band->block_height);
    } else {
        tiff.TIFFGetFieldDefaulted(band->file, TIFFTAG_ROWSPERSTRIP, &band->block_height);
        band->block_height = (uint32_t)lesser(band->block_height, band->height);
    }
    double size = (double)bytes_a_row(band) * band->block_height;
    if (size == 0 || size > LARGEST_BLOCK || greater(band->width, band->height) > LONGEST_AXIS ||
        band->block_width > LONGEST_AXIS)
        return FAIL(error, ERROR_INPUT,
                    "is %u by %u cells in blocks of %.0f MB, which is too large: the limits are %d "
                    "a side and %.0f MB; export a part, in tiles",
                    band->width, band->height, size / 1e6, LONGEST_AXIS, LARGEST_BLOCK / 1e6);
    return grid_fits_memory(size, error) ||
           FAIL(error, ERROR_INPUT,
                "is in blocks of %.0f MB, which there is no memory for; export it in tiles",
                size / 1e6);
}

static bool open_file(TiffBand *band, const char *path, Error *error) {
    band->file = tiff.XTIFFOpen(path, "rm"); // not mapped, so that it takes no memory
    return band->file || tiff_refuse_as_damaged(error);
}

bool tiff_band_open(TiffBand *band, const char *path, Error *error) {
    if (!load_on_demand("libgeotiff-dev",
                        (const char *[]){"libgeotiff.so", "libgeotiff.so.5", NULL},
                        (const char *[]){TIFF_FUNCTIONS(DEMAND_NAME) NULL}, &tiff, error))
        return false;
    complaint[0] = 0;
    tiff.TIFFSetErrorHandler(note_complaint);
    tiff.TIFFSetWarningHandler(NULL);
    if (!open_file(band, path, error))
        return false;
    uint16_t colours = PHOTOMETRIC_MINISBLACK;
    tiff.TIFFGetField(band->file, TIFFTAG_PHOTOMETRIC, &colours);
    if (colours > PHOTOMETRIC_MINISBLACK)
        return FAIL(error, ERROR_INPUT, "is a coloured picture; export the heights themselves");
    return read_samples(band, 0, error) && read_blocks(band, error);
}

// 0 if there is none.
static uint16_t find_alpha(TIFF *file) {
    uint16_t count = 0, samples = 0, *kinds = NULL;
    tiff.TIFFGetFieldDefaulted(file, TIFFTAG_SAMPLESPERPIXEL, &samples);
    tiff.TIFFGetField(file, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 && kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED ? samples - 1 : 0;
}

static bool turn_to_mask(TIFF *file) {
    for (size_t i = 0; i < MOST_PICTURES && tiff.TIFFReadDirectory(file); i++) {
        uint32_t kind = 0;
        if (tiff.TIFFGetField(file, TIFFTAG_SUBFILETYPE, &kind) && kind == FILETYPE_MASK)
            return true;
    }
    return false;
}

bool tiff_band_open_mask(TiffBand *mask, const TiffBand *heights, const char *path, Error *error) {
    if (!open_file(mask, path, error))
        return false;
    uint16_t alpha = find_alpha(mask->file);
    if (alpha == 0 && !turn_to_mask(mask->file)) {
        tiff_band_close(mask);
        return true;
    }
    return read_samples(mask, alpha, error) && read_blocks(mask, error) &&
           ((mask->width == heights->width && mask->height == heights->height &&
             mask->block_width == heights->block_width &&
             mask->block_height == heights->block_height) ||
            FAIL(error, ERROR_INPUT,
                 "has a mask that is laid out unlike its heights; export it again with a no-data "
                 "value"));
}

void tiff_band_close(TiffBand *band) {
    if (band->file)
        tiff.XTIFFClose(band->file);
    free(band->block);
    *band = (TiffBand){0};
}

bool tiff_band_read(TiffBand *band, uint32_t top, uint32_t left, size_t rows, Error *error) {
    TIFF *file = band->file;
    uint32_t number = band->tiled ? tiff.TIFFComputeTile(file, left, top, 0, band->plane)
                                  : tiff.TIFFComputeStrip(file, top, band->plane);
    int failed = 0;
    band->is_blank = tiff.TIFFGetStrileOffsetWithErr(file, number, &failed) == 0 && !failed;
    if (band->is_blank)
        return true;
    if (!band->block)
        band->block = memory_new(band->block_height, bytes_a_row(band));
    tmsize_t size = (tmsize_t)(rows * bytes_a_row(band));
    return size == (band->tiled ? tiff.TIFFReadEncodedTile
                                : tiff.TIFFReadEncodedStrip)(file, number, band->block, size) ||
           tiff_refuse_as_damaged(error);
}

double tiff_band_sample(const TiffBand *band, size_t row, size_t column) {
    if (band->is_blank)
        return NAN;
    const void *line = (const uint8_t *)band->block + row * bytes_a_row(band);
    size_t index = column * band->stride + band->first;
    if (band->format == SAMPLEFORMAT_IEEEFP)
        return band->bits == 32 ? ((const float *)line)[index] : ((const double *)line)[index];
    if (band->bits == 1)
        return ((const uint8_t *)line)[index / 8] >> (7 - index % 8) & 1;
    uint64_t value = band->bits == 8    ? ((const uint8_t *)line)[index]
                     : band->bits == 16 ? ((const uint16_t *)line)[index]
                     : band->bits == 32 ? ((const uint32_t *)line)[index]
                                        : ((const uint64_t *)line)[index];
    uint64_t sign = band->format == SAMPLEFORMAT_INT ? 1ULL << (band->bits - 1) : 0;
    return value & sign ? -(double)(2 * sign - value) : (double)value;
}
