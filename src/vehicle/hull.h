// The convex solid with which a vehicle meets things. Metres, in the body's frame.
#ifndef GHOSTPOOL_VEHICLE_HULL_H
#define GHOSTPOOL_VEHICLE_HULL_H

#include "base/maths.h"

enum { MOST_HULL_POINTS = 128, HULL_FILE_SIZE = 512 };

typedef enum { HULL_SPHERE, HULL_CAPSULE, HULL_BOX, HULL_MESH } HullShape;
extern const char *const HULL_SHAPE_NAMES[];

// Whatever its shape, it is all that lies within `rounding` of the convex hull of `points`:
// a sphere has one point, a capsule two along x, and a box eight.
typedef struct {
    HullShape shape;
    Vec3 centre, size; // of the box round it, along the body's axes
    double reach;      // no part is farther than this from the body's origin
    double rounding;
    size_t point_count;
    Vec3 points[MOST_HULL_POINTS];
    char file[HULL_FILE_SIZE]; // a mesh's name in the scene's manifest, for drawing; else ""
    double scale;              // of that file
} Hull;

// A sphere, capsule or box that fills `size`.
void hull_make(Hull *hull, HullShape shape, Vec3 centre, Vec3 size);

// Wraps these vertices, keeping those that stand out most.
void hull_wrap(Hull *hull, const float (*vertices)[3], size_t count);

#endif
