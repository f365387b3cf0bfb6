// The synthesizer's memory of its robot: where it was, and what each sensor lately heard. From that
// it works out where a sample's readings were measured, and the limits that fusion must keep for
// each. It does no I/O and reads no clock.
#ifndef GHOSTPOOL_SYNTH_PLOTTER_H
#define GHOSTPOOL_SYNTH_PLOTTER_H

#include "synth/bearings.h"
#include "synth/pose_history.h"
#include "synth/synthesizer.h"

typedef struct {
    double range, time;
    double stamp; // `time` moves when the clock steps back, and this does not
} LastHit;

typedef struct {
    uint64_t readings;
    LastHit last_hits[MOST_PARTS];
    Rhythm rhythm;
} SensorMemory;

typedef struct {
    const RobotSpec *robot;
    const SynthesizerSetup *setup;
    PoseHistory history;
    uint64_t positions;  // that it has taken
    double pose_arrived; // on the caller's clock
    double last_time;    // on the robot's
    bool jumped;         // the world's last pose of the ghost does not lead to the next
    Bearings bearings;
    SensorMemory sensors[MOST_SENSORS];
} Plotter;

// For a zeroed one. It borrows both arguments.
void plotter_start(Plotter *plotter, const RobotSpec *robot, const SynthesizerSetup *setup);

// These are as the synthesizer's.
void plotter_take_pose(Plotter *plotter, const PoseReport *report, double now);
void plotter_forget_poses(Plotter *plotter);
Placement plotter_place(const Plotter *plotter, double time, double now);

// Sets the result's readings as they are if no reply comes. If it gives STALE_NOT, it has also
// placed the result, and filled in the request but for `fusion_off`. The result's `fusion` and
// `count` must be set.
StaleCause plotter_plot(Plotter *plotter, const Sample *sample, double now, Result *result,
                        SenseRequest *request);

#endif
