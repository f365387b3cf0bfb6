// Starts a world in a process of its own. The listening socket is made here and handed down, so an
// agent can connect at once, and the address outlives each process.
#ifndef GHOSTPOOL_HOST_WORLD_PROCESS_H
#define GHOSTPOOL_HOST_WORLD_PROCESS_H

#include "base/process.h"
#include "ghostpool.pb-c.h"

enum {
    WORLD_ADDRESS_SIZE = 128,
    WORLD_LISTENER_DESCRIPTOR = FIRST_PASSED_DESCRIPTOR,
    WORLD_START_DESCRIPTOR,
};

// An abstract Unix socket, which leaves no file behind. -1 with ERROR_LINK.
int world_listener_open(Error *error);
// The address for ZeroMQ.
void world_listener_address(int listener, char address[WORLD_ADDRESS_SIZE]);

// Fails with ERROR_LINK.
bool world_process_start(Process *process, int listener, const Gpool__WorldStart *start,
                         Error *error);

#endif
