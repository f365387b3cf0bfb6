// GeoTIFF, through libgeotiff and libtiff: the first band of the first picture, in strips or tiles.
#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"
#include "ocean/grids/grid_file.h"
#include "ocean/grids/on_demand.h"

#include <geotiff/geo_normalize.h>
#include <geotiff/geovalues.h>
#include <geotiff/xtiffio.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X) \
    X(XTIFFOpen) X(XTIFFClose) X(TIFFSetErrorHandler) X(TIFFSetWarningHandler) X(TIFFGetField) \
    X(TIFFGetFieldDefaulted) X(TIFFFindField) X(TIFFFieldPassCount) X(TIFFIsTiled) \
    X(TIFFComputeTile) X(TIFFComputeStrip) X(TIFFReadEncodedTile) X(TIFFReadEncodedStrip) \
    X(GTIFNew) X(GTIFFree) X(GTIFKeyGetSHORT) X(GTIFImageToPCS) X(GTIFAllocDefn) X(GTIFFreeDefn) \
    X(GTIFGetDefn) X(GTIFGetProj4Defn) X(GTIFFreeMemory)
// clang-format on
static struct { FUNCTIONS(DEMAND_MEMBER) } tiff;

static const double LARGEST_BLOCK = 1e9; // bytes

typedef struct {
    TIFF *file;
    bool tiled;
    uint32_t block_width, block_height;
    uint16_t bits, format, stride; // the stride is in samples, from one pixel to the next
    double no_data;
} Reader;

static _Thread_local char complaint[200];

PRINTF_LIKE(2, 0) static void note_complaint(const char *where, const char *format, va_list rest) {
    (void)where;
    vsnprintf(complaint, sizeof complaint, format, rest);
}

// Some errors name the file, which is not for a server to show.
static bool refuse_as_damaged(Error *error) {
    text_make_printable(complaint);
    return FAIL(error, ERROR_INPUT, "is damaged or cut short (%s); copy or export it again",
                complaint[0] && !strchr(complaint, '/') ? complaint : "libtiff cannot read it");
}

static double sample_at(const Reader *reader, const void *block, size_t index) {
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? ((const float *)block)[index] : ((const double *)block)[index];
    double value = reader->bits == 8    ? ((const uint8_t *)block)[index]
                   : reader->bits == 16 ? ((const uint16_t *)block)[index]
                                        : ((const uint32_t *)block)[index];
    double span = (double)(1ULL << reader->bits);
    return reader->format == SAMPLEFORMAT_INT && value >= span / 2 ? value - span : value;
}

static size_t bytes_a_row(const Reader *reader) {
    return (size_t)reader->block_width * reader->stride * reader->bits / 8;
}

static bool read_block(const GridFile *file, uint32_t top, uint32_t left, void *block,
                       double *values, const GridSink *sink) {
    const Reader *reader = file->reader;
    size_t rows = (size_t)lesser(reader->block_height, (double)(file->rows.count - top));
    tmsize_t size = (tmsize_t)(rows * bytes_a_row(reader));
    TIFF *source = reader->file;
    if (size != (reader->tiled
                     ? tiff.TIFFReadEncodedTile(
                           source, tiff.TIFFComputeTile(source, left, top, 0, 0), block, size)
                     : tiff.TIFFReadEncodedStrip(source, tiff.TIFFComputeStrip(source, top, 0),
                                                 block, size)))
        return false;
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < reader->block_width; i++) {
            double value =
                sample_at(reader, block, (row * reader->block_width + i) * reader->stride);
            values[i] = (float)value == (float)reader->no_data ? NAN : value;
        }
        sink->take(sink->context, top + row, left, values, reader->block_width);
    }
    return true;
}

static bool read_window(GridFile *file, size_t time, size_t level, GridWindow window,
                        const GridSink *sink, Error *error) {
    (void)time, (void)level;
    const Reader *reader = file->reader;
    size_t width = reader->block_width, height = reader->block_height;
    void *block = memory_new(height, bytes_a_row(reader));
    double *values = memory_new(width, sizeof *values);
    bool read = true;
    for (size_t top = window.first_row / height * height;
         read && top < window.first_row + window.rows; top += height)
        for (size_t left = window.first_column / width * width;
             read && left < window.first_column + window.columns; left += width)
            read = read_block(file, (uint32_t)top, (uint32_t)left, block, values, sink);
    free(values);
    free(block);
    return read || refuse_as_damaged(error);
}

// libtiff gives a tag that it does not know with a count. Returns "" if it is absent.
static const char *text_tag(TIFF *file, uint32_t tag) {
    const TIFFField *field = tiff.TIFFFindField(file, tag, TIFF_ANY);
    uint32_t count = 0;
    char *text = NULL;
    if (field && !tiff.TIFFFieldPassCount(field))
        tiff.TIFFGetField(file, tag, &text);
    else if (field && tiff.TIFFGetField(file, tag, &count, &text) && !memchr(text, 0, count))
        return "";
    return text ? text : "";
}

// The text of <Item ... role="ROLE">, for the caller to free; or NULL.
static char *gdal_item(TIFF *file, const char *role) {
    const char *item = strstr(text_tag(file, TIFFTAG_GDAL_METADATA), role);
    item = item ? strchr(item, '>') : NULL;
    return item ? string_format("%.*s", (int)strcspn(item + 1, "<"), item + 1) : NULL;
}

static void read_packing(GridFile *file, Reader *reader) {
    if (!text_to_number(text_tag(reader->file, TIFFTAG_GDAL_NODATA), &reader->no_data))
        reader->no_data = NAN;
    char *scale = gdal_item(reader->file, "role=\"scale\"");
    char *offset = gdal_item(reader->file, "role=\"offset\"");
    file->scale = scale ? strtod(scale, NULL) : 1;
    file->offset = offset ? strtod(offset, NULL) : 0;
    file->units = gdal_item(reader->file, "role=\"unittype\"");
    free(scale);
    free(offset);
}

static bool read_layout(Reader *reader, uint32_t width, uint32_t height, Error *error) {
    uint16_t planes = 0, colours = PHOTOMETRIC_MINISBLACK;
    tiff.TIFFGetFieldDefaulted(reader->file, TIFFTAG_BITSPERSAMPLE, &reader->bits);
    tiff.TIFFGetFieldDefaulted(reader->file, TIFFTAG_SAMPLEFORMAT, &reader->format);
    tiff.TIFFGetFieldDefaulted(reader->file, TIFFTAG_SAMPLESPERPIXEL, &reader->stride);
    tiff.TIFFGetFieldDefaulted(reader->file, TIFFTAG_PLANARCONFIG, &planes);
    tiff.TIFFGetField(reader->file, TIFFTAG_PHOTOMETRIC, &colours);
    if (colours > PHOTOMETRIC_MINISBLACK)
        return FAIL(error, ERROR_INPUT, "is a coloured picture; export the heights themselves");
    if (planes == PLANARCONFIG_SEPARATE)
        reader->stride = 1;
    bool is_float = reader->format == SAMPLEFORMAT_IEEEFP;
    if (reader->format > SAMPLEFORMAT_IEEEFP ||
        !(reader->bits == 32 ||
          (is_float ? reader->bits == 64 : reader->bits == 8 || reader->bits == 16)))
        return FAIL(error, ERROR_INPUT, "has %u-bit samples of a rare kind; export it as Float32",
                    reader->bits);
    reader->tiled = tiff.TIFFIsTiled(reader->file);
    reader->block_width = width;
    if (reader->tiled) {
        tiff.TIFFGetField(reader->file, TIFFTAG_TILEWIDTH, &reader->block_width);
        tiff.TIFFGetField(reader->file, TIFFTAG_TILELENGTH, &reader->block_height);
    } else {
        tiff.TIFFGetFieldDefaulted(reader->file, TIFFTAG_ROWSPERSTRIP, &reader->block_height);
        reader->block_height = (uint32_t)lesser(reader->block_height, height);
    }
    double size = (double)bytes_a_row(reader) * reader->block_height;
    if (size == 0 || size > LARGEST_BLOCK || greater(width, height) > LONGEST_AXIS ||
        reader->block_width > LONGEST_AXIS)
        return FAIL(
            error, ERROR_INPUT,
            "is %u by %u cells in blocks of %.0f MB, which is too large; export a part, in tiles",
            width, height, size / 1e6);
    return true;
}

static unsigned short key_of(GTIF *keys, geokey_t key) {
    unsigned short value = 0;
    tiff.GTIFKeyGetSHORT(keys, key, &value, 0, 1);
    return value;
}

static char *read_crs(GTIF *keys) {
    unsigned model = key_of(keys, GTModelTypeGeoKey);
    unsigned code = key_of(keys, ProjectedCSTypeGeoKey);
    if (model == ModelTypeGeographic || (model == 0 && code == 0))
        code = key_of(keys, GeographicTypeGeoKey);
    if (code > 0 && code < KvUserDefined)
        return string_format("EPSG:%u", code);
    if (model == ModelTypeGeographic)
        return string_copy(CRS_DEGREES);
    GTIFDefn *definition = memory_checked(tiff.GTIFAllocDefn());
    char *text = model == ModelTypeProjected && tiff.GTIFGetDefn(keys, definition)
                     ? tiff.GTIFGetProj4Defn(definition)
                     : NULL;
    char *crs = text && strstr(text, "+proj") ? string_copy(text) : NULL;
    tiff.GTIFFreeMemory(text);
    tiff.GTIFFreeDefn(definition);
    return crs;
}

static bool read_placing(GridFile *file, GTIF *keys, uint32_t width, uint32_t height,
                         Error *error) {
    double centre = key_of(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint ? 0 : 0.5;
    Vec3 first = {centre, centre, 0}, across = {centre + width, centre, 0};
    Vec3 down = {centre, centre + height, 0};
    if (!tiff.GTIFImageToPCS(keys, &first.x, &first.y) ||
        !tiff.GTIFImageToPCS(keys, &across.x, &across.y) ||
        !tiff.GTIFImageToPCS(keys, &down.x, &down.y))
        return FAIL(error, ERROR_INPUT, "does not say where it lies; export it as a GeoTIFF");
    across = vec_sub(across, first);
    down = vec_sub(down, first);
    if (fabs(across.y) > 1e-9 * fabs(across.x) || fabs(down.x) > 1e-9 * fabs(down.y))
        return FAIL(error, ERROR_INPUT, "is a rotated grid; make it north-up, as with gdalwarp");
    file->columns = ruler_even(width, first.x, across.x / width);
    file->rows = ruler_even(height, first.y, down.y / height);
    file->crs = read_crs(keys);
    unsigned unit = key_of(keys, VerticalUnitsGeoKey);
    if (!file->units && unit > 0)
        file->units = unit == Linear_Meter            ? string_copy("m")
                      : unit == Linear_Foot           ? string_copy("ft")
                      : unit == Linear_Foot_US_Survey ? string_copy("ftUS")
                      : unit == Linear_Fathom         ? string_copy("fathom")
                                                      : string_format("EPSG:%u", unit);
    return true;
}

static void close_reader(void *context) {
    Reader *reader = context;
    if (reader->file)
        tiff.XTIFFClose(reader->file);
    free(reader);
}

bool geotiff_open(GridFile *file, const char *path, Error *error) {
    if (!load_on_demand("libgeotiff-dev",
                        (const char *[]){"libgeotiff.so", "libgeotiff.so.5", NULL},
                        (const char *[]){FUNCTIONS(DEMAND_NAME) NULL}, &tiff, error))
        return false;
    complaint[0] = 0;
    tiff.TIFFSetErrorHandler(note_complaint);
    tiff.TIFFSetWarningHandler(NULL);
    Reader *reader = file->reader = memory_new(1, sizeof *reader);
    file->close = close_reader;
    file->read = read_window;
    reader->file = tiff.XTIFFOpen(path, "rm"); // not mapped, so that it takes no memory
    GTIF *keys = reader->file ? tiff.GTIFNew(reader->file) : NULL;
    if (!keys)
        return refuse_as_damaged(error);
    uint32_t width = 0, height = 0;
    tiff.TIFFGetField(reader->file, TIFFTAG_IMAGEWIDTH, &width);
    tiff.TIFFGetField(reader->file, TIFFTAG_IMAGELENGTH, &height);
    read_packing(file, reader);
    bool opened =
        read_layout(reader, width, height, error) && read_placing(file, keys, width, height, error);
    tiff.GTIFFree(keys);
    return opened;
}
