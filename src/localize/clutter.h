// How many echoes that are not walls to expect at each range. The edge of a scanning sonar's fan
// draws a ring on the surface and another on the floor, ping after ping, and each looks like a
// wall. Where that edge lies depends on the device, its gain and the ripples, so it is learnt.
#ifndef GHOSTPOOL_LOCALIZE_CLUTTER_H
#define GHOSTPOOL_LOCALIZE_CLUTTER_H

#include "geometry/pool.h"
#include "localize/observation.h"

enum { CLUTTER_BINS = 32 };

// Recent echoes, by how far off the beam's axis they would have come from. A zeroed map is empty.
typedef struct {
    double pings;
    double echoes, tally[CLUTTER_BINS];
} ClutterMap;

// The echoes of one observation that may be walls.
typedef struct {
    Observation observation;
    double clutter[MOST_ECHOES]; // false echoes a metre, about each echo
    double trust[MOST_ECHOES];   // up to 1; less where the same false echo may come again and again
} Heard;

// Drops the echoes that the floor or the surface plainly explains, and all of them if any number
// is not sane or the pool has no walls. `body` is the best guess at the true pose, for the floor.
Heard clutter_sift(ClutterMap *map, const Pool *pool, const Observation *observation, Pose body);

// How far the trusted depth and tilt may yet be off.
#define DEPTH_SIGMA 0.015
#define TILT_SIGMA (0.3 * DEGREE)

#endif
