#include "viewer/draw/patches.h"

enum { SIDE = PATCH_CELLS + 1, QUEUE = 2 * MOST_PATCHES };

static const double WIDEST_CELL = 11; // on the screen

// Beyond the lattice it is the last.
static Vec3 node_at(const Lattice *lattice, size_t row, size_t column) {
    const float *node =
        lattice->nodes[(row < lattice->rows ? row : lattice->rows - 1) * lattice->columns +
                       (column < lattice->columns ? column : lattice->columns - 1)];
    return (Vec3){node[0], node[1], node[2]};
}

// Near enough, from a few of its nodes.
static Bounds bounds_of(const Relief *relief, Patch patch) {
    Bounds bounds = BOUNDS_EMPTY;
    size_t step = patch.stride * PATCH_CELLS / 4;
    for (size_t i = 0; i < 25; i++) {
        Vec3 node =
            node_at(relief_lattice(relief), patch.row + i / 5 * step, patch.column + i % 5 * step);
        node.z = isnan(node.z) ? bounds_centre(relief_bounds(relief)).z : node.z;
        bounds = bounds_include(bounds, node);
    }
    return bounds;
}

// How wide its cells are on the screen at most, or 0 if it is out of sight.
static double cell_width(const Relief *relief, Vec3 shift, const Gaze *gaze, Area seen,
                         Patch patch) {
    Bounds bounds = bounds_of(relief, patch);
    Vec3 size = bounds_size(bounds), eye = vec_sub(gaze->eye, shift);
    Vec3 offset = vec_sub(bounds_centre(bounds), eye);
    double radius = 0.6 * vec_length(size), ahead = vec_dot(offset, gaze->ahead);
    double spread = (gaze->flat ? 1 : ahead + radius) / gaze->focal;
    double x = vec_dot(offset, gaze->right), y = -vec_dot(offset, gaze->up);
    if (ahead + radius < gaze->near || x + radius < spread * (seen.x - gaze->centre.x) ||
        x - radius > spread * (seen.x + seen.width - gaze->centre.x) ||
        y + radius < spread * (seen.y - gaze->centre.y) ||
        y - radius > spread * (seen.y + seen.height - gaze->centre.y))
        return 0;
    double away = gaze->flat ? 1 : greater(bounds_gap(bounds, (Bounds){eye, eye}), gaze->near);
    return greater(size.x, size.y) / PATCH_CELLS * gaze->focal / away;
}

// The coarsest are split first, so a view that would need too many is coarser all over.
size_t patches_choose(const Relief *relief, Vec3 shift, const Gaze *gaze, Area seen,
                      Patch chosen[MOST_PATCHES]) {
    const Lattice *lattice = relief_lattice(relief);
    Patch queue[QUEUE] = {{0, 0, 1}};
    while (queue[0].stride * PATCH_CELLS + 1 < lattice->rows ||
           queue[0].stride * PATCH_CELLS + 1 < lattice->columns)
        queue[0].stride *= 2;
    size_t count = 0;
    for (size_t next = 0, end = 1; next < end;) {
        Patch patch = queue[next++ % QUEUE];
        double width = cell_width(relief, shift, gaze, seen, patch);
        if (width <= 0)
            continue;
        if (width <= WIDEST_CELL || patch.stride == 1 || count + end - next + 4 > MOST_PATCHES) {
            chosen[count++] = patch;
            continue;
        }
        size_t half = patch.stride / 2 * PATCH_CELLS;
        for (size_t i = 0; i < 4; i++) {
            Patch part = {patch.row + i / 2 * half, patch.column + i % 2 * half, patch.stride / 2};
            if (part.row + 1 < lattice->rows && part.column + 1 < lattice->columns)
                queue[end++ % QUEUE] = part;
        }
    }
    return count;
}

static Vec3 normal_at(const Lattice *lattice, size_t row, size_t column, size_t stride) {
    Vec3 normal = vec_cross(vec_sub(node_at(lattice, row + stride, column),
                                    node_at(lattice, row < stride ? 0 : row - stride, column)),
                            vec_sub(node_at(lattice, row, column + stride),
                                    node_at(lattice, row, column < stride ? 0 : column - stride)));
    return fabs(normal.z) > 0 ? vec_unit(vec_scale(normal, -normal.z)) : (Vec3){0, 0, -1};
}

static void add_quad(Mesh *mesh, const uint32_t corners[4]) {
    for (size_t i = 0; i < 4; i++)
        if (isnan(mesh->vertices[2 * (size_t)corners[i]][2]))
            return;
    mesh_add_triangle(mesh, corners[0], corners[1], corners[2]);
    mesh_add_triangle(mesh, corners[0], corners[2], corners[3]);
}

static void add_skirt(Mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t first = (uint32_t)mesh->vertex_count / 2;
    Vec3 edge = vec_sub(mesh_vertex(mesh, 2 * (size_t)to), mesh_vertex(mesh, 2 * (size_t)from));
    Vec3 drop = {0, 0, 0.3 * vec_length(edge) + 2 * fabs(edge.z)};
    for (size_t i = 0; i < 2; i++) {
        size_t top = 2 * (size_t)(i ? from : to);
        mesh_add_vertex(mesh, vec_add(mesh_vertex(mesh, top), drop));
        mesh_add_vertex(mesh, mesh_vertex(mesh, top + 1));
    }
    add_quad(mesh, (uint32_t[]){from, to, first, first + 1});
}

Mesh patch_mesh(const Lattice *lattice, Patch patch, bool skirt) {
    Mesh mesh = {0};
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        size_t row = patch.row + i / SIDE * patch.stride;
        size_t column = patch.column + i % SIDE * patch.stride;
        row = row < lattice->rows ? row : lattice->rows - 1;
        column = column < lattice->columns ? column : lattice->columns - 1;
        mesh_add_vertex(&mesh, node_at(lattice, row, column));
        mesh_add_vertex(&mesh, normal_at(lattice, row, column, patch.stride));
    }
    size_t span = patch.stride * PATCH_CELLS;
    for (uint32_t i = 0; i < PATCH_CELLS && patch.row + i * patch.stride + 1 < lattice->rows; i++)
        for (uint32_t j = 0;
             j < PATCH_CELLS && patch.column + j * patch.stride + 1 < lattice->columns; j++) {
            uint32_t a = i * SIDE + j, b = a + 1, c = b + SIDE, d = a + SIDE;
            add_quad(&mesh, (uint32_t[]){a, b, c, d});
            if (skirt && i == 0 && patch.row > 0)
                add_skirt(&mesh, a, b);
            if (skirt && j == 0 && patch.column > 0)
                add_skirt(&mesh, a, d);
            if (skirt && i == PATCH_CELLS - 1 && patch.row + span + 1 < lattice->rows)
                add_skirt(&mesh, d, c);
            if (skirt && j == PATCH_CELLS - 1 && patch.column + span + 1 < lattice->columns)
                add_skirt(&mesh, b, c);
        }
    return mesh;
}
