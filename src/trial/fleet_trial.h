// Holds virtual vehicles to a scene's checks, each by itself.
#ifndef GHOSTPOOL_TRIAL_FLEET_TRIAL_H
#define GHOSTPOOL_TRIAL_FLEET_TRIAL_H

#include "trial/trial.h"
#include "world/fleet.h"

typedef struct {
    const World *world;
    size_t first, count; // the vehicles that are judged
    Trial *trials;
} FleetTrial;

// `robot` names a vehicle or a group; NULL is every vehicle, or only the first if the scene has no
// checks. Fails with ERROR_INPUT. Call fleet_trial_close whatever happens.
bool fleet_trial_open(FleetTrial *trial, const World *world, const char *robot, Error *error);
void fleet_trial_close(FleetTrial *trial);

// At the start, and after each step.
void fleet_trial_follow(FleetTrial *trial);

// The one whose verdict stands for all, as an index into `trials`: the first that failed, or else
// the first in doubt, or else the one that came nearest to something.
size_t fleet_trial_worst(const FleetTrial *trial);

#endif
