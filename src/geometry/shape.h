// A mesh made ready for questions, or an exact sphere. It never changes and is shared by counting
// references, from any thread. Everything here is in the shape's own frame.
#ifndef GHOSTPOOL_GEOMETRY_SHAPE_H
#define GHOSTPOOL_GEOMETRY_SHAPE_H

#include "geometry/embree.h"
#include "geometry/mesh.h"
#include "geometry/tree.h"

#include <stdatomic.h>

typedef struct {
    atomic_int references;
    double radius; // above zero for a sphere, which has none of what follows but bounds
    Bounds bounds;
    Mesh mesh;
    uint32_t *solids; // see mesh_find_solids
    Tree *tree;       // of the triangles
    RTCScene rays;
} Shape;

// Each returns one reference. The mesh becomes the shape's.
Shape *shape_new_sphere(double radius);
Shape *shape_new_mesh(Mesh mesh);
Shape *shape_retain(Shape *shape);
void shape_release(Shape *shape);

// Tight around the shape once it is put at `pose`.
Bounds shape_bounds(const Shape *shape, Pose pose);

double shape_area(const Shape *shape);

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
