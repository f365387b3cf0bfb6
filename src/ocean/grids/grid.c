// Opens a file by what is in it, and works out where it lies and how much of it to hold.
#include "ocean/grids/grid.h"

#include "base/memory.h"
#include "base/text_file.h"
#include "ocean/grids/grid_values.h"
#include "ocean/grids/world_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// The Earth curves too much for a flat world to be wider, in metres.
static const double WIDEST_SITE = 900e3;

static bool open_by_content(const GridRequest *request, GridFile *file, Error *error) {
    const GridSource *source = request->source;
    const char *path = manifest_find(request->files, source->file);
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    if (!stream)
        return FAIL(error, ERROR_INPUT, "cannot be read: %s; paths are relative to the scene file",
                    strerror(errno));
    char start[5] = "";
    size_t size = fread(start, 1, 4, stream);
    fclose(stream);
    if (size == 4 && (memcmp(start, "CDF", 3) == 0 || strcmp(start, "\x89HDF") == 0))
        return netcdf_open(file, path, request->quantity,
                           source->variable[0] ? source->variable : NULL, error);
    if (request->quantity < QUANTITY_SEABED)
        return FAIL(error, ERROR_INPUT, "is not NetCDF, which a field of the water must be");
    bool is_tiff =
        (memcmp(start, "II", 2) == 0 && !start[3]) || (memcmp(start, "MM", 2) == 0 && !start[2]);
    return is_tiff ? geotiff_open(file, path, error) : esri_ascii_open(file, path, error);
}

// The first file of the same name with one of these endings, for the caller to free; or NULL.
static char *read_companion(const GridRequest *request, const char *const *endings) {
    const char *name = request->source->file, *dot = strrchr(name, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - name) : strlen(name));
    char *text = NULL;
    for (; *endings && !text; endings++) {
        char *companion = string_format("%.*s.%s", stem, name, *endings);
        const char *path = manifest_find(request->files, companion);
        text = path ? text_file_read_all(path, 1 << 16, &(Error){0}) : NULL;
        free(companion);
    }
    return text;
}

static bool place_by_companion(const GridRequest *request, GridFile *file, Error *error) {
    char *text = read_companion(request, (const char *[]){"tfw", "TFW", "tifw", "wld", NULL});
    bool placed = world_file_place(text, file, error);
    free(text);
    return placed;
}

static bool may_be_degrees(const GridFile *file) {
    const Ruler *rows = &file->rows, *columns = &file->columns;
    return file->metres_per_unit == 0 &&
           greater(fabs(rows->values[0]), fabs(rows->values[rows->count - 1])) <= 90 &&
           greater(fabs(columns->values[0]), fabs(columns->values[columns->count - 1])) <= 360;
}

static bool holds_origin(const GridFile *file, const char *crs, GeoPoint origin) {
    Projection *projection = projection_open(crs, file->metres_per_unit, origin, &(Error){0});
    bool holds = projection && crop_about_origin(file, projection, (Vec3){1, 1, 0}).window.rows > 0;
    projection_close(projection);
    return holds;
}

// For a file that does not say. The caller frees it.
static char *guess_crs(const GridRequest *request, const GridFile *file, Error *error) {
    GeoPoint origin = request->sea->origin;
    if (!request->sea->has_origin) {
        bool is_coarse = fabs(file->rows.values[1] - file->rows.values[0]) >= 0.5;
        if (!may_be_degrees(file) || is_coarse || holds_origin(file, CRS_LOCAL, origin))
            return string_copy(CRS_LOCAL);
        return string_copy(CRS_DEGREES);
    }
    if (may_be_degrees(file) &&
        (holds_origin(file, CRS_DEGREES, origin) || !holds_origin(file, CRS_LOCAL, origin)))
        return string_copy(CRS_DEGREES);
    int zone = (int)clamp(origin.longitude / DEGREE / 6 + 31, 1, 60);
    char *utm = string_format("UTM %d%c", zone, origin.latitude < 0 ? 'S' : 'N');
    if (holds_origin(file, utm, origin)) {
        notify(request->notes,
               "warning: %s names no coordinate system, and is taken as %s; say "
               "which with 'crs'",
               request->source->file, utm);
        return utm;
    }
    free(utm);
    error_set(error, ERROR_INPUT,
              "names no coordinate system; give one such as 'crs: EPSG:32633', or 'crs: local' for "
              "metres east and north of the origin");
    return NULL;
}

static bool check_axes(const GridFile *file, Error *error) {
    const Ruler *axes[] = {&file->columns, &file->rows, &file->depths, &file->times};
    const char *names[] = {"columns", "rows", "depths", "times"};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (axes[i]->values && !ruler_is_ordered(axes[i]))
            return FAIL(error, ERROR_INPUT,
                        "has its %s out of order, or one of them twice; sort them", names[i]);
    return true;
}

static bool locate(const GridRequest *request, GridFile *file, Grid *grid, Error *error) {
    if (file->rows.count < 2 || file->columns.count < 2)
        return FAIL(error, ERROR_INPUT, "is %zu by %zu cells; a grid needs at least 2 by 2",
                    file->columns.count, file->rows.count);
    if (file->is_unplaced && !place_by_companion(request, file, error))
        return false;
    char *crs = request->source->crs[0] ? string_copy(request->source->crs)
                : file->crs             ? string_copy(file->crs)
                            : read_companion(request, (const char *[]){"prj", "PRJ", NULL});
    if (crs || (crs = guess_crs(request, file, error)))
        grid->projection = projection_open(crs, file->metres_per_unit, request->sea->origin, error);
    free(crs);
    if (!grid->projection)
        return false;
    double *columns = file->columns.values; // longitudes may jump at 180 or 360 degrees
    for (size_t i = 1; projection_is_in_degrees(grid->projection) && i < file->columns.count; i++)
        columns[i] -= 360 * round((columns[i] - columns[i - 1]) / 360);
    return check_axes(file, error);
}

// A survey's system often says all that is said of feet, or of depths.
static void heed_height_system(GridFile *file, const Projection *projection) {
    HeightSystem heights = projection_heights(projection);
    if (heights.metres_per_unit == 0 && file->height_system)
        heights = height_system_named(file->height_system);
    file->metres_per_value = heights.metres_per_unit;
    if (heights.counts_down && file->sense == SENSE_UNKNOWN) {
        file->sense = SENSE_DOWN;
        file->is_sense_a_guess = true;
    }
}

static bool refuse_place(const GridRequest *request, const GridFile *file, const Grid *grid,
                         Error *error) {
    MapPoint middle = middle_of(&file->columns, &file->rows);
    if (projection_is_local(grid->projection))
        return FAIL(error, ERROR_INPUT,
                    "lies outside the scene, about %.0f m east and %.0f m north; if those are a "
                    "map's coordinates, give the scene an 'origin' and the grid a 'crs'",
                    middle.column, middle.row);
    GeoPoint place = projection_to_geo(grid->projection, middle);
    if (!(fabs(place.latitude) <= PI / 2))
        return FAIL(error, ERROR_INPUT,
                    "has coordinates such as %.10g, %.10g, which are nowhere in its system; give "
                    "the right 'crs'",
                    middle.column, middle.row);
    return FAIL(error, ERROR_INPUT, "%s; its middle is 'origin: {lat: %.6f, lon: %.6f}'",
                request->sea->has_origin ? "lies outside the scene, too far from its origin"
                                         : "is geographic, so the scene needs an 'origin' (or, if "
                                           "it is in metres, the grid 'crs: local')",
                place.latitude / DEGREE, place.longitude / DEGREE);
}

bool grid_fits_memory(double bytes, Error *error) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &limit);
    double most = lesser((double)limit.rlim_cur,
                         (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    return bytes < 0.9 * most ||
           FAIL(error, ERROR_INPUT,
                "is too large: it needs %.0f MB of memory, and there are %.0f MB; keep less of it, "
                "as with 'site: {crop: [2000, 2000]}'",
                bytes / 1e6, most / 1e6);
}

static bool choose_crop(const GridRequest *request, const GridFile *file, const Grid *grid,
                        Crop *crop, Error *error) {
    const Siting *siting = &request->sea->siting;
    double widest = WIDEST_SITE / greater(siting->scale.x, 1);
    double layers = (double)grid->times.count * (double)grid->depths.count;
    bool asked = siting->crop.x > 0;
    Vec3 size =
        asked ? vec_min(siting->crop, (Vec3){widest, widest, 0}) : (Vec3){widest, widest, 0};
    *crop = crop_about_origin(file, grid->projection, size);
    const GridWindow *window = &crop->window;
    double most = MOST_GRID_VALUES;
    while (!asked && size.x > 1e-3 && layers * (double)(window->rows * window->columns) > most) {
        most = MOST_GRID_VALUES / 10;
        size = vec_scale(size, 0.9);
        *crop = crop_about_origin(file, grid->projection, size);
    }
    double values = layers * (double)(window->rows * window->columns);
    if (values == 0 || (!request->sea->has_origin && !projection_is_local(grid->projection)))
        return refuse_place(request, file, grid, error);
    if (values > MOST_GRID_VALUES)
        return FAIL(
            error, ERROR_INPUT,
            "is too large: the crop holds %.0f values, and the limit is %.0f; make 'crop' smaller",
            values, MOST_GRID_VALUES);
    if (!grid_fits_memory(values * request->bytes_a_value, error))
        return false;
    if (!asked && (window->rows < file->rows.count || window->columns < file->columns.count))
        notify(
            request->notes,
            "warning: %s is cropped to %.4g km square about the origin, %zu by %zu of its %zu by "
            "%zu cells; choose with 'site: {crop: [X, Y]}'",
            request->source->file, size.x / 1000, window->columns, window->rows,
            file->columns.count, file->rows.count);
    return true;
}

static Ruler layers_of(const Ruler *axis, Quantity quantity) {
    return axis->values && quantity < QUANTITY_SEABED ? ruler_copy(axis) : ruler_even(1, 0, 0);
}

bool grid_load(const GridRequest *request, Grid *grid, Error *error) {
    GridFile file = {.scale = 1, .sense = SENSE_UNKNOWN};
    Crop crop;
    *grid = (Grid){0};
    bool loaded = open_by_content(request, &file, error) && locate(request, &file, grid, error);
    if (loaded && request->quantity >= QUANTITY_SEABED && file.depths.count > 1)
        loaded = FAIL(error, ERROR_INPUT,
                      "has values at %zu depths, so they are not heights; "
                      "name the heights with 'variable'",
                      file.depths.count);
    if (loaded) {
        if (request->quantity >= QUANTITY_SEABED)
            heed_height_system(&file, grid->projection);
        grid->times = layers_of(&file.times, request->quantity);
        grid->depths = layers_of(&file.depths, request->quantity);
        loaded = choose_crop(request, &file, grid, &crop, error) &&
                 grid_read_values(request, &file, &crop, grid, error);
    }
    if (!loaded)
        error_prefix(error, "%s ", request->source->file);
    grid->is_absent = file.is_absent;
    grid->is_along_axes = file.is_along_axes;
    if (file.close)
        file.close(file.reader);
    grid_clear(&(Grid){file.times, file.depths, file.rows, file.columns, .values = NULL});
    free(file.crs);
    free(file.height_system);
    free(file.units);
    return loaded;
}

void grid_clear(Grid *grid) {
    free(grid->times.values);
    free(grid->depths.values);
    free(grid->rows.values);
    free(grid->columns.values);
    free(grid->values);
    projection_close(grid->projection);
    *grid = (Grid){0};
}
