// Where something is now, by where it was last seen. Times are seconds on any one steady clock.
#ifndef GHOSTPOOL_WORLD_RECKONING_H
#define GHOSTPOOL_WORLD_RECKONING_H

#include "base/maths.h"

#include <stdbool.h>

#define LONGEST_RECKONING 1.0 // seconds

// A zeroed one has seen nothing.
typedef struct {
    bool seen;
    Pose pose;
    double at;
    Vec3 velocity, spin; // the spin is in radians a second, about its own axes
    // The stretch of track that is being measured, and the rates over the last.
    Pose from;
    Vec3 last_velocity, last_spin;
    double since, moved;
} Reckoning;

void reckoning_see(Reckoning *reckoning, Pose pose, double at);

// It goes straight on, and turns as it was turning, for LONGEST_RECKONING at most.
Pose reckoning_pose(const Reckoning *reckoning, double now);

#endif
