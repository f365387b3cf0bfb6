// A fleet's part of a recording: every vehicle's pose ten times a second, and all the steps and
// readings of a few, as a robot's are recorded.
#ifndef GHOSTPOOL_HOST_FLEET_LOG_H
#define GHOSTPOOL_HOST_FLEET_LOG_H

#include "host/watch.h"
#include "record/recorder.h"

enum { MOST_LOGGED_VEHICLES = 16 };

// A zeroed one records nothing.
typedef struct {
    Recorder *recorder; // borrowed
    size_t count, vehicles[MOST_LOGGED_VEHICLES], tracks[MOST_LOGGED_VEHICLES];
    uint8_t *packed;
    uint64_t navigated[MOST_LOGGED_VEHICLES][MOST_SENSORS]; // see record_navigation
} FleetLog;

// The few are the `chosen` vehicle, and then the first of each group, the second, and so on.
void fleet_log_start(FleetLog *log, Recorder *recorder, const World *world, size_t chosen);
void fleet_log_clear(FleetLog *log);

// At the start, and after each step.
void fleet_log_step(FleetLog *log, const World *world, bool last);

#endif
