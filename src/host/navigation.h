// Navigation sensors' readings, for agents and recordings.
#ifndef GHOSTPOOL_HOST_NAVIGATION_H
#define GHOSTPOOL_HOST_NAVIGATION_H

#include "host/host_state.h"
#include "world/robots.h"

// It borrows from the world, and the rest is in the scratch. NULL if the robot has no such sensor.
Gpool__Navigation *draft_navigation(const World *world, const WorldRobot *robot, Scratch *scratch);

void answer_navigate(const Call *call, const Gpool__Navigate *asked);

// Records, as /ROBOT/navigation/SENSOR, each reading that is newer than its entry in `numbers`.
// Those are by the readings' order, start at zero, and are brought up to date.
void record_navigation(Recorder *recorder, const char *robot, const Gpool__Navigation *navigation,
                       uint64_t numbers[MOST_SENSORS]);

#endif
