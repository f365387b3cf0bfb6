// Grids of heights and fields of the water: ESRI ASCII, GeoTIFF and classic NetCDF. The first byte
// picks a scene, the rest of the first line is the grid's world file, and the grid follows.
#include "base/memory.h"
#include "fuzz/support/reason.h"
#include "scene/site.h"
#include "world/load_sea.h"
#include "world/load_terrain.h"

#include <string.h>
#include <unistd.h>

enum { MOST_VALUES = 2000 };

#define HERE "origin: {lat: 55, lon: 12}, "

// Only the last leaves PROJ to guess a zone, which is slow.
static const char *const SCENES[] = {
    "seabed: {file: grid}",
    HERE "seabed: {file: grid, crs: degrees}",
    "ice: {file: grid, crs: local}",
    HERE "water: {fields: {file: grid, crs: degrees}}",
    "water: {fields: grid}",
    "seabed: {file: grid, crs: local, positive: down}, site: {crop: [3, 2], scale: 0.5, yaw: 30}",
    "origin: {lat: 89.9, lon: 180}, seabed: {file: grid, crs: degrees}, site: {crop: [5e4, 5e4]}",
    HERE "seabed: {file: grid}"};

static void require_rising(const Ruler *axis) {
    REQUIRE(axis->count >= 1);
    for (size_t i = 1; i < axis->count; i++)
        REQUIRE(axis->values[i] > axis->values[i - 1]);
}

// Each value is said to need so much memory that a large grid is refused before it is read.
static bool try_grid(const Scene *scene, const GridSource *source, Quantity quantity) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    Grid grid;
    Error error = {0};
    bool loaded = grid_load(&(GridRequest){source, quantity, &scene->sea, scene->files,
                                           memory / MOST_VALUES, &(Notifier){0}},
                            &grid, &error);
    if (loaded) {
        const Ruler *axes[] = {&grid.times, &grid.depths, &grid.rows, &grid.columns};
        size_t count = 1;
        for (size_t i = 0; i < COUNT_OF(axes); count *= axes[i++]->count)
            require_rising(axes[i]);
        for (size_t i = 0; i < count; i++)
            REQUIRE(isnan(grid.values[i]) || fabsf(grid.values[i]) <= 12000);
    } else {
        require_reason(&error);
    }
    bool usable = loaded || grid.is_absent;
    grid_clear(&grid);
    return usable;
}

static void try_heights(const Scene *scene) {
    bool is_ice = scene->site->ice.kind == COVER_GRID;
    const Cover *cover = is_ice ? &scene->site->ice : &scene->site->bed;
    if (!try_grid(scene, &cover->source, is_ice ? QUANTITY_ICE : QUANTITY_SEABED))
        return;
    Terrain terrain;
    Error error = {0};
    if (load_terrain(scene, &(Notifier){0}, &terrain, &error)) {
        const Body *body = is_ice ? &terrain.ice : &terrain.bed;
        double depth = 0;
        REQUIRE(isfinite(vec_length(body->pose.position)));
        relief_depth(body->shape->relief, (Vec3){0.1, 0.2, 0}, &depth);
        REQUIRE(isfinite(depth));
        REQUIRE(shape_distance(body->shape, (Segment){{0, 0, 0}, {1, 1, 1}}, 100) >= 0);
    } else {
        require_reason(&error);
    }
    shape_release(terrain.bed.shape);
    shape_release(terrain.ice.shape);
}

static void try_fields(const Scene *scene) {
    for (Quantity quantity = 0; quantity < QUANTITY_SEABED; quantity++)
        if (!try_grid(scene, &scene->site->fields[0].source, quantity))
            return;
    Error error = {0};
    Sea *sea = load_sea(scene, &(Notifier){0}, &error);
    if (!sea)
        require_reason(&error);
    for (int step = 0; sea && step < 4; step++) {
        Vec3 at = {step, 2 * step, 4 * step};
        REQUIRE(sea_sound_speed(sea, at, 1000 * step) > 0);
        REQUIRE(isfinite(vec_length(sea_current(sea, at, 1000 * step))));
    }
    sea_release(sea);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *line_end = size > 1 ? memchr(data + 1, '\n', size - 1) : NULL;
    if (!line_end)
        return 0;
    const uint8_t *bytes = line_end + 1;
    size_t count = size - (size_t)(bytes - data);
    if (memmem(bytes, count, "\x89HDF", 4)) // libhdf5 is not safe on damaged files: see docs/sea.md
        return 0;
    char *text = string_format("{format: 1, %s}", SCENES[data[0] % COUNT_OF(SCENES)]);
    Scene *scene = scene_parse("scene.yaml", text, &(Error){0});
    REQUIRE(scene);
    manifest_seal(scene->files);
    manifest_add(scene->files, "grid", fuzz_file("grid", bytes, count));
    if (line_end > data + 1)
        manifest_add(scene->files, "grid.tfw",
                     fuzz_file("grid.tfw", data + 1, (size_t)(line_end - data) - 1));
    if (scene->site->field_count > 0)
        try_fields(scene);
    else
        try_heights(scene);
    scene_free(scene);
    free(text);
    return 0;
}
