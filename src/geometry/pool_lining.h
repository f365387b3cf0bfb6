// A pool's lining: the triangles that the water touches, each facing out of the water. Everything
// here is in the pool's own frame, where z is down.
#ifndef GHOSTPOOL_GEOMETRY_POOL_LINING_H
#define GHOSTPOOL_GEOMETRY_POOL_LINING_H

#include "base/error.h"
#include "geometry/shape.h"

Mesh lining_of_round_pool(double radius, double depth);

// `surface` is the water's z. Fails with ERROR_INPUT if the mesh holds no water.
bool lining_of_mesh(const Mesh *mesh, double surface, Mesh *lining, Error *error);

// The distance to where the ray first leaves the water, or INFINITY if not within `limit`.
double lining_first_exit(const Shape *lining, Ray ray, double limit, size_t *triangle);

// Whether the first thing straight below the point is a floor seen from the water.
bool lining_has_floor_under(const Shape *lining, Vec3 point);

#endif
