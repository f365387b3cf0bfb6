// One sample as it is recorded: its result, which holds all that it takes to fuse it again.
#ifndef GHOSTPOOL_RECORD_MOMENT_H
#define GHOSTPOOL_RECORD_MOMENT_H

#include "base/sample.h"
#include "record/format.h"

// For a world, which sees only requests: the result so far, with the real readings that they carry.
void moment_from_request(Result *result, const SenseRequest *request);

// What to ask of a world for a placed result. Its poses are corrected already.
void moment_to_request(const Result *result, SenseRequest *request);

// Fuses a placed result with a world's reply, as the synthesizer does.
void moment_settle(Result *result, const RobotSpec *robot, const SenseReply *reply);

bool poses_differ(Pose a, Pose b);

// As in net/messages.h: a draft borrows, and `read` is false for what makes no sense.
typedef struct {
    Gpool__Record__Sample message;
    Gpool__Pose pose, poses[MOST_READINGS];
    Gpool__Correction correction;
    Gpool__Record__Reading readings[MOST_READINGS], *reading_list[MOST_READINGS];
    float echo[4 * MOST_ECHO_PARTS];
    double pool_echo[2 * MOST_POOL_ECHOES];
} MomentDraft;

Gpool__Record__Sample *draft_moment(MomentDraft *draft, const Result *result);

// The result's ping is borrowed from the message.
bool read_moment(const Gpool__Record__Sample *message, const RobotSpec *robot, Result *result);

#endif
