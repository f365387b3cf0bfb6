// The parts of a step, for the files of this folder. Each changes only the vehicle that it is
// given.
#ifndef GHOSTPOOL_MANAGERS_FLEET_STAGES_H
#define GHOSTPOOL_MANAGERS_FLEET_STAGES_H

#include "managers/collision/response.h"

// Moves at the rates that its helm asks for, at once and whatever the water does. False if it has
// left the world, and then it is marked as diverged.
bool kinematic_step(const VehicleModel *model, VehicleState *state, double seconds);

// How the others stood when the step began.
typedef struct {
    const World *world;
    const Response *response; // for its passers
    const Vec3 *velocities;   // the vehicles', in the world's frame
} Lookaround;

// Tells a drone's autopilots where to go, to follow its leader and to keep clear of things.
void drone_steer(const Lookaround *around, size_t vehicle);

// Samples the beams that are due at this tick, and lets out readings whose latency has passed.
void ranging_step(const World *world);

#endif
