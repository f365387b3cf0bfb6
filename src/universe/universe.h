// The server: it admits people, keeps their teams' worlds, and carries messages between the two.
#ifndef GHOSTPOOL_UNIVERSE_UNIVERSE_H
#define GHOSTPOOL_UNIVERSE_UNIVERSE_H

#include "web/listener.h"

typedef struct {
    const char *folder;
    const char *listen;
    const char *public_address; // for invitations; NULL to work it out
    double dormant_after;       // seconds without a request
    double load_time;           // the longest that a world may take over its files, in seconds
    double world_memory;        // the most that a world may use, in megabytes
    double lease;               // seconds that a node's worlds go on without word from here
    bool record;
    WebOptions web;
} UniverseSetup;

// Serves until a signal ends it. It takes over the process's signals. Fails only at the start.
bool universe_run(const UniverseSetup *setup, Error *error);

#endif
