// Finds the parts of a mesh that are watertight, and so have an inside.
#include "base/memory.h"
#include "geometry/mesh.h"

typedef struct {
    float position[3];
    uint32_t index;
} Corner;

typedef struct {
    uint64_t ends; // the two vertices, the lower first
    uint32_t triangle;
} Edge;

static int compare_corners(const void *left, const void *right) {
    const float *a = ((const Corner *)left)->position, *b = ((const Corner *)right)->position;
    for (size_t i = 0; i < 3; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_edges(const void *left, const void *right) {
    uint64_t a = ((const Edge *)left)->ends, b = ((const Edge *)right)->ends;
    return (a > b) - (a < b);
}

// Files repeat a vertex for each face that meets there: give the repeats one number.
static uint32_t *weld_vertices(const Mesh *mesh) {
    Corner *corners = memory_new(mesh->vertex_count, sizeof *corners);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *vertex = mesh->vertices[i];
        corners[i] = (Corner){{vertex[0], vertex[1], vertex[2]}, (uint32_t)i};
    }
    qsort(corners, mesh->vertex_count, sizeof *corners, compare_corners);
    uint32_t *welded = memory_new(mesh->vertex_count, sizeof *welded);
    for (size_t i = 1; i < mesh->vertex_count; i++)
        welded[corners[i].index] =
            welded[corners[i - 1].index] + (compare_corners(&corners[i - 1], &corners[i]) != 0);
    free(corners);
    return welded;
}

static Edge *sorted_edges(const Mesh *mesh, size_t *count) {
    uint32_t *welded = weld_vertices(mesh);
    Edge *edges = memory_new(3 * mesh->triangle_count, sizeof *edges);
    *count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            uint64_t a = welded[mesh->triangles[i][corner]];
            uint64_t b = welded[mesh->triangles[i][(corner + 1) % 3]];
            if (a != b)
                edges[(*count)++] = (Edge){a < b ? a << 32 | b : b << 32 | a, (uint32_t)i};
        }
    }
    free(welded);
    qsort(edges, *count, sizeof *edges, compare_edges);
    return edges;
}

static uint32_t leader_of(uint32_t *leaders, uint32_t triangle) {
    while (leaders[triangle] != triangle)
        triangle = leaders[triangle] = leaders[leaders[triangle]];
    return triangle;
}

uint32_t *mesh_find_solids(const Mesh *mesh) {
    size_t edge_count = 0;
    Edge *edges = sorted_edges(mesh, &edge_count);
    uint32_t *leaders = memory_new(mesh->triangle_count, sizeof *leaders);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        leaders[i] = i;
    for (size_t i = 1; i < edge_count; i++) {
        if (edges[i].ends == edges[i - 1].ends) {
            uint32_t joined = leader_of(leaders, edges[i].triangle);
            leaders[joined] = leader_of(leaders, edges[i - 1].triangle);
        }
    }
    // An edge that an odd number of triangles share is the rim of a hole.
    bool *holed = memory_new(mesh->triangle_count, sizeof *holed);
    for (size_t start = 0, end = 0; start < edge_count; start = end) {
        while (end < edge_count && edges[end].ends == edges[start].ends)
            end++;
        if ((end - start) % 2 == 1)
            holed[leader_of(leaders, edges[start].triangle)] = true;
    }
    uint32_t *solids = memory_new(mesh->triangle_count, sizeof *solids);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t leader = leader_of(leaders, i);
        solids[i] = holed[leader] ? 0 : leader + 1;
    }
    free(holed);
    free(leaders);
    free(edges);
    return solids;
}
