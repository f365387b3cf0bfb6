// Casts many rays from one eye, for cameras and imaging sonars. It keeps no state and allocates
// nothing, so any number of threads may cast at once, each with its own share of the rays.
#ifndef GHOSTPOOL_GEOMETRY_RAYCASTER_H
#define GHOSTPOOL_GEOMETRY_RAYCASTER_H

#include "geometry/space.h"

// Rays go through Embree a packet at a time, and bodies are culled a bundle at a time. So casting
// is fastest when the rays of each run of that many point nearly the same way.
enum { RAYS_IN_PACKET = 16, RAYS_IN_BUNDLE = 256 };

typedef struct {
    Pose eye;                // in the world. Must be sane
    const float *directions; // x, y, z for each ray, in the eye's frame; finite and of length one
    size_t count;            // of rays
    double max;              // metres; may be INFINITY
    const float *limits;     // may be NULL; else a further `max` for each ray
} RayBatch;

// For a miss, only `range` and `id` are set.
typedef struct {
    float range;       // metres; INFINITY for a miss
    uint32_t id;       // the body's, ID_SEABED, or ID_NOTHING for a miss
    float normal[3];   // in the eye's frame, of length one, on the side that faces the eye
    uint32_t triangle; // of the body's mesh; Embree's primitive for a shape without a mesh
    float u, v;        // the shares of that triangle's second and third corners
    const Body *body;  // borrowed from the surroundings; NULL for the flat seabed
} RayHit;

// Writes the nearest hit of each ray. From inside a body, that is its surface seen from within.
// From below the flat seabed, every ray hits it at range 0.
void raycast(const Surroundings *surroundings, const RayBatch *batch, RayHit *hits);

#endif
