// The options of the commands that record a trial, or judge one.
#ifndef GHOSTPOOL_CLI_TRIAL_OPTIONS_H
#define GHOSTPOOL_CLI_TRIAL_OPTIONS_H

#include "cli/command.h"
#include "record/recorder.h"
#include "trial/trial.h"
#include "world/world.h"

// clang-format off
#define OVERWRITE_OPTION {"overwrite", NULL, "replaces a file that is already there"}
#define RECORD_OPTIONS                                                             \
    {"record", "FILE.mcap", "records the run; given a folder, it names the file"}, \
    OVERWRITE_OPTION
#define VERDICT_OPTION {"json", NULL, "prints the verdict of the scene's checks as JSON"}
#define STEPPING_OPTIONS                                    \
    {"step", "SECONDS", "the world's fixed step (0.02)"}, \
    {"seed", "N", "in place of the scene's"}
// clang-format on

RecorderSetup read_record_options(const Arguments *arguments);

// The scene of the first operand, with the others as settings, and its world, with
// STEPPING_OPTIONS. The caller frees the scene whatever happens. NULL with ERROR_INPUT.
World *open_stepped_world(const Arguments *arguments, Scene **scene, Error *error);

// Tells the verdict, and prints it if --json was given. Fails with ERROR_TRIAL unless it is a pass
// or there is none. `track` is as in verdict_write_json.
bool conclude_trial(const Arguments *arguments, const Trial *trial, const char *track,
                    Error *error);

// Fails with ERROR_INPUT if writing `output` would destroy `input`.
bool check_files_differ(const char *input, const char *output, Error *error);

#endif
