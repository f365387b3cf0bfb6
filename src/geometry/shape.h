// A mesh or a relief made ready for questions, or an exact sphere. It never changes and is shared
// by counting references, from any thread. Everything here is in the shape's own frame.
#ifndef GHOSTPOOL_GEOMETRY_SHAPE_H
#define GHOSTPOOL_GEOMETRY_SHAPE_H

#include "geometry/embree.h"
#include "geometry/mesh.h"
#include "geometry/relief.h"

#include <stdatomic.h>

typedef struct {
    atomic_int references;
    double radius; // above zero for a sphere, which has none of what follows but bounds
    Bounds bounds;
    bool is_box; // it is known to fill its bounds
    Mesh mesh;
    uint32_t *solids; // see mesh_find_solids
    Tree *tree;       // of the triangles
    RTCScene rays;
    Relief *relief; // if not NULL, the mesh is empty, and the bounds take in the solid behind it
} Shape;

// Each returns one reference. The mesh or the lattice becomes the shape's.
Shape *shape_new_sphere(double radius);
Shape *shape_new_mesh(Mesh mesh);
Shape *shape_new_relief(Lattice lattice, double back); // see relief.h
Shape *shape_retain(Shape *shape);
void shape_release(Shape *shape);

// Tight around the shape once it is put at `pose`. A relief is only ever shifted.
Bounds shape_bounds(const Shape *shape, Pose pose);

double shape_area(const Shape *shape);

// The triangles of a mesh or a relief.
static inline void shape_search(const Shape *shape, const TreeSearch *search) {
    if (shape->relief)
        relief_search(shape->relief, search);
    else
        tree_search(shape->tree, search);
}

static inline Triangle shape_triangle(const Shape *shape, size_t index) {
    return shape->relief ? relief_triangle(shape->relief, index)
                         : mesh_triangle(&shape->mesh, index);
}

// Whether the point is inside a watertight part.
bool shape_holds(const Shape *shape, Vec3 point);

// How far along the ray the first surface is, or INFINITY if not within `limit`. On a hit, `normal`
// is the surface's, with length one and either sign.
double shape_cast(const Shape *shape, Ray ray, double limit, Vec3 *normal);

// The least distance from the segment to the shape (0 inside), or `limit` if that is less.
double shape_distance(const Shape *shape, Segment segment, double limit);

// As shape_distance, but to a mesh's surface alone. Sets `triangle` when it is below `limit`.
double shape_nearest_triangle(const Shape *shape, Segment segment, double limit, size_t *triangle);

// Calls `crossed` for each triangle of a mesh on the ray, in no order.
void shape_each_crossing(const Shape *shape, Ray ray, double limit,
                         void (*crossed)(void *context, size_t triangle, double distance),
                         void *context);

#endif
