// Whether anything may lie in a narrow pyramid, which is far quicker to find than by filling it
// with rays.
#ifndef GHOSTPOOL_GEOMETRY_FRUSTUM_H
#define GHOSTPOOL_GEOMETRY_FRUSTUM_H

#include "geometry/space.h"

typedef struct {
    Vec3 apex;
    Vec3 edges[4]; // directions of length one, clockwise as seen from the apex
    double max;    // metres
} Frustum;

// It errs towards true.
bool frustum_may_hit(const Frustum *frustum, const Surroundings *surroundings);

#endif
