// A convex hull that can be pushed out of things: all that lies within `radius` of the convex hull
// of some corners. So one corner is a sphere, two are a capsule and eight a box. It never changes.
#ifndef GHOSTPOOL_GEOMETRY_CONVEX_H
#define GHOSTPOOL_GEOMETRY_CONVEX_H

#include "geometry/shape.h"

typedef struct {
    size_t count;
    Vec3 *corners; // in its own frame, whose origin is inside it
    double radius;
    double reach, thinnest; // from the origin to its farthest point; half its least extent
    Shape *shape;           // for rays
} Convex;

// These are centred on the origin. A capsule lies along x, and its length includes its caps.
Convex convex_sphere(double radius);
Convex convex_capsule(double radius, double length);
Convex convex_box(Vec3 size);
// Copies the corners, and takes over a reference to the shape.
Convex convex_new(const Vec3 *corners, size_t count, double radius, Shape *shape);
void convex_free(Convex *convex);

// Its farthest point in a direction of length one, in its own frame.
Vec3 convex_support(const Convex *convex, Vec3 direction);

#endif
