// The single rays of one body's range finders, cast together: they are aimed side by side in vector
// registers, and go through the crowd's tree as one packet.
#ifndef GHOSTPOOL_GEOMETRY_PENCILS_H
#define GHOSTPOOL_GEOMETRY_PENCILS_H

#include "base/width.h"
#include "geometry/beam.h"

enum { MOST_PENCILS = WIDEST };

// Mounts on the body, each looking along its +x. A zeroed one is empty.
typedef struct {
    size_t count;
    double position[3][MOST_PENCILS], attitude[4][MOST_PENCILS], max[MOST_PENCILS];
    double spread, longest; // the farthest mount from the body's origin, and the greatest `max`
} Pencils;

void pencils_add(Pencils *pencils, Pose mount, double max);

// For each, the range of the nearer of beam_find, with the pool hiding what is behind it, and
// beam_find_pool, to within rounding. `ranges` has room for MOST_PENCILS.
typedef void PencilsCast(const Pencils *pencils, const Pose *body, const Surroundings *surroundings,
                         const Pool *pool, double *ranges);
FOR_EACH_WIDTH(PencilsCast, pencils_cast);
PencilsCast pencils_cast;

#endif
