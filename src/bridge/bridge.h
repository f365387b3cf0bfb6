// The poolside program's loop: it holds the robot's links, and runs the synthesizer on them. It
// never waits for the world, a disk or the terminal.
#ifndef GHOSTPOOL_BRIDGE_BRIDGE_H
#define GHOSTPOOL_BRIDGE_BRIDGE_H

#include "base/process.h"
#include "bridge/world_line.h"
#include "scene/rig.h"
#include "synth/synthesizer.h"
#include "trial/trial.h"
#include "web/listener.h"

#include <stdio.h>

typedef struct {
    const WorldSource *world; // borrowed, as are the others
    const RobotSpec *robot;
    const Rig *rig;
    double deadline, pose_timeout; // seconds
    bool fusion_off;
    bool quiet;       // no status line
    double check_for; // if not 0, it stops this many seconds after it is ready; see
                      // bridge_report_check
    // Sees each result after the robot has it, and must not block. May be NULL.
    void (*observe)(void *context, const Result *result);
    void *context;
    RecorderSetup record;
    WebOptions web;
    Trial *trial; // follows the run, and is complete once the bridge is closed; may be NULL
    bool aligns;  // what is heard of the walls is wanted, even though the robot is not localized
} BridgeSetup;

typedef struct Bridge Bridge;

// Opens the links and starts the world. It takes over the process's signals and terminal, so call
// it before any thread starts. NULL with the error, if it cannot.
Bridge *bridge_open(const BridgeSetup *setup, Error *error);
// Tells the totals, and frees it. Accepts NULL.
void bridge_close(Bridge *bridge);

typedef enum { BRIDGE_STARTING, BRIDGE_SERVING, BRIDGE_STOPPED, BRIDGE_FAILED } BridgeState;

// Waits for something to happen and deals with it. If `child` is not NULL, its output and its end
// count too. It is STOPPED by a signal or a key, and FAILED if the world cannot start.
BridgeState bridge_turn(Bridge *bridge, Process *child, Error *error);

const SynthesizerTotals *bridge_totals(const Bridge *bridge);
uint64_t bridge_count_drops(const Bridge *bridge);
// The status line's first word, such as "NO POSE". It is a literal.
const char *bridge_describe_state(const Bridge *bridge);

// Of the world that it started itself, or "".
const char *bridge_world_address(const Bridge *bridge);
bool bridge_has_audience(const Bridge *bridge);

// Where the pose source's frame lies in the scene. False if the robot is not placed, or has jumped.
bool bridge_source_frame(const Bridge *bridge, Pose *frame);

// Writes what a bridge with `check_for` found. False if anything is wrong.
bool bridge_report_check(const Bridge *bridge, FILE *output);

#endif
