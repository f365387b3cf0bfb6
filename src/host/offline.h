// Fuses samples against a world in this process, for commands that have no robot waiting.
#ifndef GHOSTPOOL_HOST_OFFLINE_H
#define GHOSTPOOL_HOST_OFFLINE_H

#include "synth/synthesizer.h"
#include "trial/trial.h"
#include "world/world.h"

// It must not move while it is open.
typedef struct {
    World *world;
    Ghost *ghost;
    Synthesizer *synthesizer;
    Stopwatch watch; // the world's clock runs from the first sample's time
    Result result;
    Notifier notifier;
    char trouble[NAME_SIZE]; // see tell_place_trouble
} Offline;

// The notifier gets warnings and collisions. The scene must outlive it.
// Call offline_close whatever happens.
bool offline_open(Offline *offline, const Scene *scene, const RobotSpec *robot, double pose_timeout,
                  double guard, Notifier notifier, Error *error);
void offline_close(Offline *offline);

// The result lasts until the next call.
const Result *offline_fuse(Offline *offline, const Sample *sample);

// Sets the clock of a world that no robot waits for, with its vehicles where they would then be.
// If the clock leaps back, or on by hours, they start again.
void offline_advance(World *world, uint64_t tick);

#endif
