// What a run does with the command link's fates: its events, its recording and its totals.
#ifndef GHOSTPOOL_CLI_RUN_MESSAGES_H
#define GHOSTPOOL_CLI_RUN_MESSAGES_H

#include "cli/run_output.h"
#include "host/fate_messages.h"

// It must not move while the world runs.
typedef struct {
    World *world;
    const RunOutput *output;
    Recorder *recorder; // may be NULL
    uint64_t counts[FATE_KINDS], losses[LOSS_CAUSES];
} RunMessages;

void run_messages_start(RunMessages *messages, World *world, const RunOutput *output,
                        Recorder *recorder);
// On standard error, unless nothing was sent.
void run_messages_tell_totals(const RunMessages *messages);

#endif
