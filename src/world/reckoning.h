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
    Vec3 velocity;
    // The stretch of track that is being measured, and the velocity over the last.
    Vec3 from, last_velocity;
    double since, moved;
} Reckoning;

void reckoning_see(Reckoning *reckoning, Pose pose, double at);

// It goes straight on for LONGEST_RECKONING at most, and keeps its attitude.
Pose reckoning_pose(const Reckoning *reckoning, double now);

#endif
