// What the bridge keeps of a run: its recording, if there is one, and the figures for its verdict.
// Between starting and closing, nothing here waits.
#ifndef GHOSTPOOL_BRIDGE_SCRIBE_H
#define GHOSTPOOL_BRIDGE_SCRIBE_H

#include "bridge/switchboard.h"
#include "bridge/world_line.h"
#include "record/recorder.h"
#include "synth/tracker.h"
#include "trial/trial.h"

// Start it with only the first two set. It must not move.
typedef struct {
    Notifier console;
    Trial *trial;       // borrowed; may be NULL
    Recorder *recorder; // NULL if nothing is recorded
    size_t track;
    unsigned marks;
    bool aligned;
    Pose alignment;
} Scribe;

// Tells the console, and records the line.
Notifier scribe_notifier(Scribe *scribe);

// Records from now on, the board's bytes too, unless the setup has no path. Fails with ERROR_INPUT.
bool scribe_start(Scribe *scribe, const RecorderSetup *setup, const Scene *scene,
                  const RobotSpec *robot, Switchboard *board, double now, Error *error);

// `tracker` is NULL if poses are in the world's frame already.
void scribe_result(Scribe *scribe, const Result *result, const Tracker *tracker);
void scribe_mark(Scribe *scribe);

// It may first fetch meshes that were added to a server's world. A bridge that never `served`
// leaves no file.
void scribe_close(Scribe *scribe, const WorldSource *world, bool served);

#endif
