// A machine that hosts worlds for a universe. It dials the universe, and listens on no port.
#ifndef GHOSTPOOL_NODE_NODE_H
#define GHOSTPOOL_NODE_NODE_H

#include "net/identity.h"

typedef struct {
    Identity identity;
    const char *folder; // for cached files, and recordings on their way to the server
    unsigned capacity;  // worlds at once
} NodeSetup;

// Serves until a signal ends it, through any outage. It takes over the process's signals. Fails
// with ERROR_LINK if the server will not have it.
bool node_run(const NodeSetup *setup, Error *error);

#endif
