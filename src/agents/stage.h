// Where a replay goes: into a server's world, or out of a link. The calls are for one thin loop.
#ifndef GHOSTPOOL_AGENTS_STAGE_H
#define GHOSTPOOL_AGENTS_STAGE_H

#include "net/identity.h"
#include "record/recording.h"

#include <poll.h>

enum { STAGE_POLLS = 64 };

// Put it first in a struct of your own.
typedef struct Stage {
    // Fills up to STAGE_POLLS polls, returns how many, and lowers `*wake_at`.
    size_t (*prepare)(struct Stage *stage, struct pollfd *polls, double *wake_at);
    // Takes those back. False, with the error, if it can never go on.
    bool (*service)(struct Stage *stage, const struct pollfd *polls, double now, Error *error);
    // Whether anyone is there, and has taken all that was shown.
    bool (*is_ready)(const struct Stage *stage);
    // `jumped` is whether there was a seek since the last record.
    void (*show)(struct Stage *stage, const Record *record, bool jumped, double now);
    void (*close)(struct Stage *stage);
} Stage;

typedef struct {
    const Recording *recording; // borrowed, as are the texts
    Identity identity;
    const char *world;
    bool creates;        // makes the world from the recorded scene, and repeats the edits in it
    const char *robot;   // NULL for all
    const char *play_as; // the world's robot that it stands in for; NULL for its own name
} WorldStageSetup;

typedef struct {
    const Recording *recording;
    const char *link;
    size_t robot;
    Frame frame;
    bool fused;      // the readings that the robot got, and not the real ones
    const char *raw; // in place of text, the bytes of the recorded link with this role
    bool raw_sent;   // those that the bridge sent, and not those that it got
} LinkStageSetup;

// These block, and give NULL with the error.
Stage *world_stage_open(const WorldStageSetup *setup, Error *error);
Stage *link_stage_open(const LinkStageSetup *setup, Error *error);

#endif
