// GeoTIFF: the first band of the first picture, and where it lies.
#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"
#include "ocean/grids/grid_file.h"
#include "ocean/grids/tiff_band.h"

#include <geotiff/geovalues.h>
#include <string.h>

typedef struct {
    TiffBand heights, mask;
    double no_data;
} Reader;

static bool read_block(const GridFile *file, uint32_t top, uint32_t left, GridWindow window,
                       double *values, const GridSink *sink, Error *error) {
    Reader *reader = file->reader;
    TiffBand *heights = &reader->heights, *mask = reader->mask.file ? &reader->mask : NULL;
    size_t rows = (size_t)lesser(heights->block_height, (double)(file->rows.count - top));
    if (!tiff_band_read(heights, top, left, rows, error) ||
        (mask && !tiff_band_read(mask, top, left, rows, error)))
        return false;
    size_t first = window.first_column > left ? window.first_column - left : 0;
    size_t end =
        (size_t)lesser(heights->block_width, (double)(window.first_column + window.columns - left));
    for (size_t row = 0; row < rows; row++) {
        if (top + row - window.first_row >= window.rows)
            continue;
        for (size_t i = first; i < end; i++) {
            double value = tiff_band_sample(heights, row, i);
            bool is_masked = mask && !(tiff_band_sample(mask, row, i) > 0);
            values[i - first] = is_masked || (float)value == (float)reader->no_data ? NAN : value;
        }
        sink->take(sink->context, top + row, left + first, values, end - first);
    }
    return true;
}

static bool read_window(GridFile *file, size_t time, size_t level, GridWindow window,
                        const GridSink *sink, Error *error) {
    (void)time, (void)level;
    const Reader *reader = file->reader;
    size_t width = reader->heights.block_width, height = reader->heights.block_height;
    double *values = memory_new(window.columns, sizeof *values);
    bool read = true;
    for (size_t top = window.first_row / height * height;
         read && top < window.first_row + window.rows; top += height)
        for (size_t left = window.first_column / width * width;
             read && left < window.first_column + window.columns; left += width)
            read = read_block(file, (uint32_t)top, (uint32_t)left, window, values, sink, error);
    free(values);
    return read;
}

// libtiff gives a tag that it does not know with a count. Returns "" if it is absent.
static const char *text_tag(TIFF *file, uint32_t tag) {
    const TIFFField *field = tiff.TIFFFindField(file, tag, TIFF_ANY);
    uint32_t count = 0;
    char *text = NULL;
    if (field && !tiff.TIFFFieldPassCount(field))
        tiff.TIFFGetField(file, tag, &text);
    else if (field && tiff.TIFFGetField(file, tag, &count, &text) && text &&
             !memchr(text, 0, count))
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
    if (!text_to_number(text_tag(reader->heights.file, TIFFTAG_GDAL_NODATA), &reader->no_data))
        reader->no_data = NAN;
    char *scale = gdal_item(reader->heights.file, "role=\"scale\"");
    char *offset = gdal_item(reader->heights.file, "role=\"offset\"");
    file->scale = scale ? strtod(scale, NULL) : 1;
    file->offset = offset ? strtod(offset, NULL) : 0;
    file->units = gdal_item(reader->heights.file, "role=\"unittype\"");
    free(scale);
    free(offset);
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
    file->is_unplaced = !tiff.GTIFImageToPCS(keys, &first.x, &first.y) ||
                        !tiff.GTIFImageToPCS(keys, &across.x, &across.y) ||
                        !tiff.GTIFImageToPCS(keys, &down.x, &down.y);
    across = vec_sub(across, first);
    down = vec_sub(down, first);
    if (fabs(across.y) > 1e-9 * fabs(across.x) || fabs(down.x) > 1e-9 * fabs(down.y))
        return FAIL(error, ERROR_INPUT, ROTATED_GRID);
    if (file->is_unplaced)
        first = (Vec3){0, 0, 0};
    file->columns = ruler_even(width, first.x, across.x / width);
    file->rows = ruler_even(height, first.y, down.y / height);
    file->crs = read_crs(keys);
    unsigned system = key_of(keys, VerticalCSTypeGeoKey), unit = key_of(keys, VerticalUnitsGeoKey);
    if (system > 0 && system < KvUserDefined)
        file->height_system = string_format("EPSG:%u", system);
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
    tiff_band_close(&reader->heights);
    tiff_band_close(&reader->mask);
    free(reader);
}

// Or libgeotiff would print it.
static void ignore_complaint(GTIF *keys, int level, const char *format, ...) {
    (void)keys, (void)level, (void)format;
}

bool geotiff_open(GridFile *file, const char *path, Error *error) {
    Reader *reader = file->reader = memory_new(1, sizeof *reader);
    TiffBand *heights = &reader->heights;
    file->close = close_reader;
    file->read = read_window;
    if (!tiff_band_open(heights, path, error) ||
        !tiff_band_open_mask(&reader->mask, heights, path, error))
        return false;
    GTIF *keys = tiff.GTIFNewEx(heights->file, ignore_complaint, NULL);
    if (!keys)
        return tiff_refuse_as_damaged(error);
    read_packing(file, reader);
    bool opened = read_placing(file, keys, heights->width, heights->height, error);
    tiff.GTIFFree(keys);
    return opened;
}
