// Starts a world in a process of its own. The listening socket is made here and handed down, so an
// agent can connect at once, and the address outlives each process.
#ifndef GHOSTPOOL_HOST_WORLD_PROCESS_H
#define GHOSTPOOL_HOST_WORLD_PROCESS_H

#include "base/process.h"
#include "net/route.h"

#include <zmq.h>

enum {
    WORLD_ADDRESS_SIZE = 128,
    WORLD_LISTENER_DESCRIPTOR = FIRST_PASSED_DESCRIPTOR,
    WORLD_START_DESCRIPTOR,
    WORLD_LEASE_DESCRIPTOR,
};

// An abstract Unix socket, which leaves no file behind. -1 with ERROR_LINK.
int world_listener_open(Error *error);
// The address for ZeroMQ.
void world_listener_address(int listener, char address[WORLD_ADDRESS_SIZE]);

// Fails with ERROR_LINK.
bool world_process_start(Process *process, int listener, const Gpool__WorldStart *start,
                         Error *error);
// The same for a `leased` start, with a descriptor from lease_open.
bool world_process_start_leased(Process *process, int listener, int lease,
                                const Gpool__WorldStart *start, Error *error);

// Its processor time so far; 0 unless it is running.
double world_process_seconds(const Process *process);
// The kernel holds it to this many bytes a file, so that one that has gone wrong keeps to it too.
void world_process_limit_files(const Process *process, uint64_t largest);

// One socket reaches every world, so ZeroMQ's limit on sockets is no limit on worlds. It raises the
// process's limit on descriptors.
void *world_socket_open(void *context);
// Requests can be sent at once, and wait for the process. `route` must not start with a zero byte.
void world_socket_connect(void *socket, uint64_t route, int listener,
                          char address[WORLD_ADDRESS_SIZE]);
// False if it was dropped.
bool world_socket_send(void *socket, uint64_t route, const Badge *badge, const void *bytes,
                       size_t size);
// False if no reply waits.
bool world_socket_receive(void *socket, uint64_t *route, Badge *badge, zmq_msg_t *reply);

#endif
