#include "world/load_terrain.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/random.h"
#include "scene/site.h"

static const double FREEBOARD = 0.3; // the top of the ice, above the surface

// Over this many metres, a map's row strays from a straight line by less than a millimetre.
static const double STRAIGHT_RUN = 60;

// A cell's value holds to its edge, so the lattice has a rim half a cell beyond the outer centres.
static double index_of_node(size_t node, size_t cells) {
    return clamp((double)node - 1, -0.5, (double)cells - 0.5);
}

static size_t cell_of_node(size_t node, size_t cells) {
    return (size_t)clamp((double)node - 1, 0, (double)cells - 1);
}

static double column_of_node(const Grid *grid, size_t column) {
    return ruler_value(&grid->columns, index_of_node(column, grid->columns.count));
}

static Vec3 node_on_site(const Grid *grid, size_t row, size_t column) {
    return projection_to_site(
        grid->projection,
        (MapPoint){column_of_node(grid, column),
                   ruler_value(&grid->rows, index_of_node(row, grid->rows.count))});
}

// Only some nodes are projected, and those between them are put on a line.
static bool place_row(const Grid *grid, const Siting *siting, Vec3 centre, Lattice *lattice,
                      size_t row) {
    const float *depths = grid->values + cell_of_node(row, grid->rows.count) * grid->columns.count;
    Vec3 from = node_on_site(grid, row, 0);
    for (size_t first = 0, run = 2; first + 1 < lattice->columns;) {
        size_t last = first + run < lattice->columns ? first + run : lattice->columns - 1;
        Vec3 to = node_on_site(grid, row, last);
        if (last - first > 1 && !(vec_distance(from, to) <= 2 * STRAIGHT_RUN)) {
            run = 1;
            continue;
        }
        if (!(vec_length(from) + vec_length(to) < 4 * WORLD_REACH))
            return false;
        double start = column_of_node(grid, first), span = column_of_node(grid, last) - start;
        for (size_t column = first; column <= last; column++) {
            Vec3 at = vec_between(from, to, (column_of_node(grid, column) - start) / span);
            at.z = depths[cell_of_node(column, grid->columns.count)];
            Vec3 level = siting_to_world(siting, (Vec3){at.x, at.y, 0});
            float *node = lattice->nodes[row * lattice->columns + column];
            node[0] = (float)(level.x - centre.x);
            node[1] = (float)(level.y - centre.y);
            node[2] = (float)(level.z + at.z * siting->scale.z);
        }
        run = (size_t)clamp(
            STRAIGHT_RUN * (double)(last - first) / greater(vec_distance(from, to), 1e-9), 1, 1024);
        first = last;
        from = to;
    }
    return true;
}

static bool lattice_of_grid(const Scene *scene, const Cover *cover, const Notifier *notes,
                            Lattice *lattice, Vec3 *centre, Error *error) {
    bool is_ice = cover == &scene->site->ice;
    Siting siting = scene->sea.siting;
    if (is_ice) // it floats, however far the site is lowered
        siting.place.position.z = 0;
    Grid grid;
    bool loaded = grid_load(&(GridRequest){&cover->source, is_ice ? QUANTITY_ICE : QUANTITY_SEABED,
                                           &scene->sea, scene->files, RELIEF_BYTES_A_NODE, notes},
                            &grid, error);
    if (loaded) {
        *lattice = lattice_new(grid.rows.count + 2, grid.columns.count + 2);
        *centre =
            siting_to_world(&siting, node_on_site(&grid, lattice->rows / 2, lattice->columns / 2));
        centre->z = 0;
    }
    Progress progress = progress_start(notes, "placing", cover->source.file);
    for (size_t row = 0; loaded && row < lattice->rows; row++) {
        progress_tell(&progress, (double)row / (double)lattice->rows);
        loaded =
            place_row(&grid, &siting, *centre, lattice, row) ||
            FAIL(error, ERROR_INPUT,
                 "%s has cells that lie too far from the origin, or off its map; check its 'crs'",
                 cover->source.file);
    }
    if (loaded && is_ice)
        landform_open_leads(lattice->nodes, lattice->rows, lattice->columns);
    grid_clear(&grid);
    return loaded;
}

static bool lattice_of_form(const Scene *scene, const Landform *form, Lattice *lattice,
                            Error *error) {
    size_t rows = landform_rows(form), columns = landform_columns(form);
    if (!grid_fits_memory((double)(rows * columns) * RELIEF_BYTES_A_NODE, error)) {
        error_prefix(error, "this ");
        return false;
    }
    *lattice = lattice_new(rows, columns);
    landform_make(form, random_mix_text(scene->seed, form->is_ice ? "ice" : "seabed"),
                  lattice->nodes);
    return true;
}

static bool load_cover(const Scene *scene, const Cover *cover, const Notifier *notes, Body *body,
                       Error *error) {
    if (cover->kind == COVER_NONE)
        return true;
    Lattice lattice = {0};
    body->pose = (Pose){cover->form.centre, {.w = 1}};
    bool loaded = cover->kind == COVER_GRID
                      ? lattice_of_grid(scene, cover, notes, &lattice, &body->pose.position, error)
                      : lattice_of_form(scene, &cover->form, &lattice, error);
    if (loaded) {
        if (lattice.rows * lattice.columns > 8000000)
            notify(notes, "indexing %zu by %zu cells", lattice.columns, lattice.rows);
        body->shape = shape_new_relief(lattice, body->id == ID_ICE ? -FREEBOARD : WORLD_REACH);
        Bounds surface = relief_bounds(body->shape->relief);
        loaded = surface.low.z <= surface.high.z ||
                 FAIL(error, ERROR_INPUT,
                      "there is no %s here at all; check its values, or leave it out",
                      body->id == ID_ICE ? "ice" : "seabed");
    } else {
        free(lattice.nodes);
    }
    if (!loaded)
        error_prefix(error, "%s:%d:%d: ", scene->path, cover->place.line, cover->place.column);
    return loaded;
}

bool load_terrain(const Scene *scene, const Notifier *notes, Terrain *terrain, Error *error) {
    *terrain = (Terrain){
        .bed.id = ID_SEABED, .ice.id = ID_ICE, .ice_is_grid = scene->site->ice.kind == COVER_GRID};
    return load_cover(scene, &scene->site->bed, notes, &terrain->bed, error) &&
           load_cover(scene, &scene->site->ice, notes, &terrain->ice, error);
}
