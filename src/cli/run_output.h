// The text files of `run`. Poses are in the scene's frame, and angles in degrees.
#ifndef GHOSTPOOL_CLI_RUN_OUTPUT_H
#define GHOSTPOOL_CLI_RUN_OUTPUT_H

#include "cli/command.h"
#include "world/world.h"

#include <stdio.h>

enum { RUN_TRACE, RUN_EVENTS, RUN_RANGES, RUN_FILES };

// A zeroed one writes nothing.
typedef struct {
    const char *paths[RUN_FILES];
    FILE *files[RUN_FILES];
} RunOutput;

// Both fail with ERROR_INPUT. Close it whatever happens; `error` is then NULL if it is set already.
bool run_output_open(RunOutput *output, const Arguments *arguments, const Scene *scene,
                     Error *error);
bool run_output_close(RunOutput *output, Error *error);

// At the start, and after each step. False once a file cannot be written.
bool run_output_step(const RunOutput *output, const World *world);
void run_output_event(const RunOutput *output, const Happening *happening);

#endif
