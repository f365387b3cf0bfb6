#include "world/load_sea.h"

#include "base/memory.h"
#include "ocean/grids/crop.h"
#include "scene/site.h"

#include <string.h>
#include <time.h>

// PROJ is slow and keeps to one thread, so a field carries a table of what it says.
static Warp *warp_of(const Grid *grid) {
    enum { STEPS = 32 };
    Vec3 low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    for (int i = 0; i <= STEPS; i++) {
        for (int j = 0; j <= STEPS; j++) {
            Vec3 at = projection_to_site(
                grid->projection,
                (MapPoint){
                    ruler_value(&grid->columns, (double)grid->columns.count * j / STEPS - 0.5),
                    ruler_value(&grid->rows, (double)grid->rows.count * i / STEPS - 0.5)});
            low = isfinite(at.x + at.y) ? vec_min(low, at) : low;
            high = isfinite(at.x + at.y) ? vec_max(high, at) : high;
        }
    }
    Warp *warp = memory_new(1, sizeof *warp);
    warp->step = vec_scale(vec_sub(high, low), 1.0 / (WARP_NODES - 3));
    warp->low = vec_sub(low, warp->step);
    double middle = middle_of(&grid->columns, &grid->rows).column;
    for (int i = 0; i < WARP_NODES; i++) {
        for (int j = 0; j < WARP_NODES; j++) {
            Vec3 at = {warp->low.x + i * warp->step.x, warp->low.y + j * warp->step.y, 0};
            MapPoint point = projection_from_site(grid->projection, at, middle);
            warp->rows[i][j] = point.row;
            warp->columns[i][j] = point.column;
        }
    }
    return warp;
}

// Takes over the grid's axes and values.
static SeaField *field_of(Grid *grid) {
    SeaField *field = memory_new(1, sizeof *field);
    *field = (SeaField){
        1, grid->times, grid->depths, grid->rows, grid->columns, warp_of(grid), grid->values};
    *grid = (Grid){.projection = grid->projection};
    return field;
}

static bool rulers_are_equal(const Ruler *a, const Ruler *b) {
    return a->count == b->count && memcmp(a->values, b->values, a->count * sizeof(double)) == 0;
}

// A map's x may point anywhere, as on the polar grids of models of the Arctic.
static bool turn_currents(Grid *up_map, Grid *across_map, const char *name, Error *error) {
    const Grid *any = up_map->values ? up_map : across_map;
    if (!any->values || !any->is_along_axes || projection_is_in_degrees(any->projection))
        return true;
    const Ruler *rows = &any->rows, *columns = &any->columns;
    if (!up_map->values || !across_map->values || !across_map->is_along_axes ||
        !rulers_are_equal(rows, &across_map->rows) ||
        !rulers_are_equal(columns, &across_map->columns) ||
        !rulers_are_equal(&any->depths, &across_map->depths) ||
        !rulers_are_equal(&any->times, &across_map->times))
        return FAIL(error, ERROR_INPUT,
                    "%s has currents along its map's axes, but not both on one grid; export them "
                    "as eastward and northward",
                    name);
    size_t layer = rows->count * columns->count;
    size_t count = layer * any->depths.count * any->times.count;
    for (size_t node = 0; node < layer; node++) {
        size_t column = node % columns->count;
        MapPoint point = {columns->values[column], rows->values[node / columns->count]};
        Vec3 here = projection_to_site(any->projection, point);
        point.column = ruler_value(columns, (double)column + 0.01);
        Vec3 x = vec_unit(vec_sub(projection_to_site(any->projection, point), here));
        for (size_t i = node; i < count; i += layer) {
            double across = across_map->values[i], up = up_map->values[i];
            up_map->values[i] = (float)(across * x.x + up * x.y);
            across_map->values[i] = (float)(across * x.y - up * x.x);
        }
    }
    return true;
}

// Those that the file lacks are left with no values. Clear them whatever happens.
static bool load_grids(const Scene *scene, const FieldFile *file, const Notifier *notes,
                       Grid grids[FIELD_KINDS], Error *error) {
    bool any = false;
    for (FieldKind kind = 0; kind < FIELD_KINDS; kind++) {
        GridSource source = file->source;
        memcpy(source.variable, file->variables[kind], sizeof source.variable);
        if (grid_load(&(GridRequest){&source, (Quantity)kind, &scene->sea, scene->files,
                                     sizeof(float) * FIELD_KINDS, any ? &(Notifier){0} : notes},
                      &grids[kind], error))
            any = true;
        else if (!grids[kind].is_absent || (kind == FIELD_KINDS - 1 && !any))
            return false;
    }
    *error = (Error){0};
    return turn_currents(&grids[FIELD_NORTHWARD], &grids[FIELD_EASTWARD], file->source.file, error);
}

// A quantity that an earlier file gave is left out, unless its variable is named.
static bool load_file(const Scene *scene, const FieldFile *file, const Notifier *notes,
                      Fields *fields, Error *error) {
    Grid grids[FIELD_KINDS] = {0};
    bool loaded = load_grids(scene, file, notes, grids, error);
    for (FieldKind kind = 0; kind < FIELD_KINDS; kind++) {
        if (loaded && grids[kind].values && (!fields->of[kind] || file->variables[kind][0])) {
            sea_field_release(fields->of[kind]);
            fields->of[kind] = field_of(&grids[kind]);
        }
        grid_clear(&grids[kind]);
    }
    if (!loaded)
        error_prefix(error, "%s:%d:%d: ", scene->path, file->place.line, file->place.column);
    return loaded;
}

static void doubt_half_a_current(const Fields *fields, const Notifier *notes) {
    const char *lacking =
        QUANTITY_NAMES[fields->of[FIELD_EASTWARD] ? FIELD_NORTHWARD : FIELD_EASTWARD];
    if (!fields->of[FIELD_NORTHWARD] != !fields->of[FIELD_EASTWARD])
        notify(notes,
               "warning: the fields' current has no %s part, so that is 0; name it as in "
               "{file: FILE, %s: NAME}",
               lacking, lacking);
}

static const char *date_text(double seconds, char text[32]) {
    struct tm date = {0};
    gmtime_r(&(time_t){(time_t)clamp(seconds, -1e12, 1e12)}, &date);
    strftime(text, 32, "%Y-%m-%dT%H:%M", &date);
    return text;
}

// With no start, it is the first time that all the fields have.
static bool start_clocks(const Scene *scene, Fields *fields, Error *error) {
    double first = -INFINITY, last = INFINITY, start = scene->site->start;
    for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
        const SeaField *field = fields->of[kind];
        if (field && field->times.count > 1) {
            first = greater(first, field->times.values[0]);
            last = lesser(last, field->times.values[field->times.count - 1]);
        }
    }
    Place place = isnan(start) ? scene->site->fields[0].place : scene->site->start_place;
    if (first > last)
        return FAIL(error, ERROR_INPUT,
                    "%s:%d:%d: the fields have no time in common; use files of the same days",
                    scene->path, place.line, place.column);
    if (start < first || start > last)
        return FAIL(error, ERROR_INPUT,
                    "%s:%d:%d: 'start' is outside the fields' times; choose one from %s to %s",
                    scene->path, place.line, place.column, date_text(first, (char[32]){0}),
                    date_text(last, (char[32]){0}));
    for (size_t kind = 0; kind < FIELD_KINDS; kind++)
        for (size_t i = 0; fields->of[kind] && i < fields->of[kind]->times.count; i++)
            fields->of[kind]->times.values[i] -= isfinite(first) ? fmax(start, first) : 0;
    return true;
}

Sea *load_sea(const Scene *scene, const Notifier *progress, Error *error) {
    Sea *plain = sea_new(&scene->sea, scene->seed);
    if (scene->site->field_count == 0)
        return plain;
    Fields fields = {0};
    bool loaded = true;
    for (size_t i = 0; loaded && i < scene->site->field_count; i++)
        loaded = load_file(scene, &scene->site->fields[i], progress, &fields, error);
    if (loaded)
        doubt_half_a_current(&fields, progress);
    Sea *sea = loaded && start_clocks(scene, &fields, error) ? sea_with_site(plain, &fields) : NULL;
    fields_release(&fields);
    sea_release(plain);
    return sea;
}
