// Where the results of `fuse` go: to CSV or a verdict in JSON, and to a recording if one is wanted.
#ifndef GHOSTPOOL_CLI_FUSE_OUTPUT_H
#define GHOSTPOOL_CLI_FUSE_OUTPUT_H

#include "cli/trial_options.h"
#include "protocols/text_readings.h"

// Start it zeroed. It must not move.
typedef struct {
    TextLayout layout;
    bool prints;
    Trial trial;
    Recorder *recorder; // may be NULL
    size_t track;
} FuseOutput;

// Tells the person, and any recording.
Notifier fuse_output_notifier(FuseOutput *output);

// Call it once the scene's meshes are loaded. It borrows its arguments, and fails with ERROR_INPUT.
bool fuse_output_open(FuseOutput *output, const Arguments *arguments, const Scene *scene,
                      const RobotSpec *robot, Error *error);

// `time` is in seconds since the log's start.
void fuse_output_add(FuseOutput *output, double time, WrittenPose pose, const Result *result);

// Call it whatever happens. If the log was `whole`, it concludes the trial as conclude_trial does.
bool fuse_output_close(FuseOutput *output, const Arguments *arguments, bool whole, Error *error);

#endif
