// The stand-in's brain: it remembers where echoes came from, and steers round them to the finish.
// It knows nothing but its ranges, its pose and the extent of the pool. Level flight, in NED.
#ifndef GHOSTPOOL_AGENTS_AVOIDER_H
#define GHOSTPOOL_AGENTS_AVOIDER_H

#include "base/robot_spec.h"
#include "geometry/primitives.h"

typedef struct Avoider Avoider;

// `finish` is the x to reach, inside the area.
Avoider *avoider_new(Bounds area, double hull_radius, double finish);
void avoider_free(Avoider *avoider);

// Takes one reading (see base/sense.h) of a sensor on a body at `pose`.
void avoider_hear(Avoider *avoider, Pose pose, const SensorSpec *sensor, double reading);

// The heading to take from here, in radians.
double avoider_heading(Avoider *avoider, Vec3 position, double heading);

#endif
