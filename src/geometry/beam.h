// What a range finder hears: the nearest point of any surface inside its cone. This is an exact
// search, not a bundle of rays, so nothing is too thin to be found.
#ifndef GHOSTPOOL_GEOMETRY_BEAM_H
#define GHOSTPOOL_GEOMETRY_BEAM_H

#include "geometry/pool.h"
#include "geometry/space.h"

typedef struct {
    Pose pose;            // the sensor's, in the world; it looks along its +x. Must be sane
    double width, height; // the cone's full angles in radians; both 0 for a single ray
    double max;           // metres
    double grazing;       // a surface met at a shallower angle than this gives no echo
} Beam;

typedef struct {
    double range;     // 0 from inside a solid; INFINITY for nothing nearer than `max`
    double incidence; // the cosine of the angle between the sound and the surface's normal
    uint32_t id;      // what was hit
} Echo;

// The nearest virtual thing. If `pool` is not NULL, it hides what lies behind it.
Echo beam_find(const Beam *beam, const Surroundings *surroundings, const Pool *pool);

// The nearest wall, floor or water surface that the beam meets on its way out.
Echo beam_find_pool(const Beam *beam, const Pool *pool);

#endif
