// Triangles in a thing's own frame (forward-right-down), in metres.
#ifndef GHOSTPOOL_GEOMETRY_MESH_H
#define GHOSTPOOL_GEOMETRY_MESH_H

#include "geometry/primitives.h"

#include <stdint.h>

// A zeroed Mesh is empty. The layout is the one that Embree and OpenGL take.
typedef struct {
    float (*vertices)[3];
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    size_t vertex_capacity, triangle_capacity;
    struct Skin *skin; // see skin.h; NULL unless a file said how it looks
} Mesh;

// Returns the new vertex's index.
uint32_t mesh_add_vertex(Mesh *mesh, Vec3 vertex);
void mesh_add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c);
void mesh_free(Mesh *mesh);

static inline Vec3 mesh_vertex(const Mesh *mesh, size_t index) {
    const float *vertex = mesh->vertices[index];
    return (Vec3){vertex[0], vertex[1], vertex[2]};
}

static inline Triangle mesh_triangle(const Mesh *mesh, size_t index) {
    const uint32_t *corners = mesh->triangles[index];
    return (Triangle){mesh_vertex(mesh, corners[0]), mesh_vertex(mesh, corners[1]),
                      mesh_vertex(mesh, corners[2])};
}

// Tight around the triangles once they are put at `pose`.
Bounds mesh_bounds(const Mesh *mesh, Pose pose);

// These are centred on the origin and face outwards. The cylinder's axis is z; it is within 0.1 mm
// of the exact shape up to a radius of 5 km.
Mesh mesh_box(Vec3 size);
Mesh mesh_cylinder(double radius_x, double radius_y, double height);
size_t mesh_cylinder_triangles(double radius_x, double radius_y);

// Numbers the closed surfaces from 1, and returns for each triangle the one that it is part of, or
// 0 if its surface has a hole. The caller frees the array.
uint32_t *mesh_find_solids(const Mesh *mesh);

#endif
