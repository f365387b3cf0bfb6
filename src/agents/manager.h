// A vision or sonar manager for a world on a server, which works from a replica of that world.
#ifndef GHOSTPOOL_AGENTS_MANAGER_H
#define GHOSTPOOL_AGENTS_MANAGER_H

#include "ghostpool.pb-c.h"
#include "net/identity.h"

typedef struct {
    Identity identity;
    const char *world;
    Gpool__Manage__Kind kind;
    size_t threads; // 0 for one a core
} ManagerSetup;

// Serves until a signal ends it, through any outage. It takes over the process's signals. Fails if
// the server will not have it, or the world cannot be loaded here.
bool manager_run(const ManagerSetup *setup, Error *error);

#endif
