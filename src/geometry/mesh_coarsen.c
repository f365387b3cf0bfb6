#include "geometry/mesh_coarsen.h"

#include "base/memory.h"

Mesh mesh_coarsen(const Mesh *mesh, double cells) {
    Bounds bounds = mesh_bounds(mesh, POSE_IDENTITY);
    Vec3 size = bounds_size(bounds);
    double cell = greater(greater(size.x, size.y), greater(size.z, 1e-9)) / cells;
    size_t slot_count = 2 * mesh->vertex_count + 1;
    struct {
        uint64_t key;
        uint32_t vertex;
    } *slots = memory_new(slot_count, sizeof *slots);
    uint32_t *merged = memory_new(mesh->vertex_count, sizeof *merged);
    Mesh result = {0};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 at = vec_abs(vec_scale(vec_sub(mesh_vertex(mesh, i), bounds.low), 1 / cell));
        uint64_t key = 1 + ((uint64_t)at.x << 40 | (uint64_t)at.y << 20 | (uint64_t)at.z);
        size_t slot = (key * 0x9e3779b97f4a7c15u >> 20) % slot_count;
        while (slots[slot].key && slots[slot].key != key)
            slot = (slot + 1) % slot_count;
        if (!slots[slot].key) {
            slots[slot].key = key;
            slots[slot].vertex = mesh_add_vertex(&result, mesh_vertex(mesh, i));
        }
        merged[i] = slots[slot].vertex;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        uint32_t a = merged[corners[0]], b = merged[corners[1]], c = merged[corners[2]];
        if (a != b && b != c && c != a)
            mesh_add_triangle(&result, a, b, c);
    }
    free(merged);
    free(slots);
    return result;
}
