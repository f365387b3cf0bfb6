// Takes a recorded robot along its track again, in any world. It is open loop: the robot does not
// react to what it would have sensed. Failures are ERROR_INPUT.
#ifndef GHOSTPOOL_HOST_RERUN_H
#define GHOSTPOOL_HOST_RERUN_H

#include "record/recording.h"
#include "world/world.h"

typedef struct {
    const Scene *scene; // borrowed, as is the recording
    Recording *recording;
    size_t robot;
    bool as_recorded;  // the world gets the recorded edits and the other robots
    Notifier notifier; // gets warnings and collisions
} RerunSetup;

typedef struct {
    RerunSetup setup;
    World *world;
    Ghost *ghost;
    double tick_time; // the robot's time when the world's tick was last known, or NaN
    uint64_t known_tick;
} Rerun;

// Call rerun_close whatever happens.
bool rerun_open(Rerun *rerun, const RerunSetup *setup, Error *error);
void rerun_close(Rerun *rerun);

// Give it every record. Returns the result of one that is the robot's own sample, or else NULL. An
// edit that cannot be made is told, and becomes the recording's gap.
Result *rerun_take(Rerun *rerun, const Record *record);

// Replaces all that the world had a part in. One with no pose, or a lost one, stays stale.
void rerun_fuse(Rerun *rerun, Result *result);

#endif
