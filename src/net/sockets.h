// Small things that every ZeroMQ socket of ours needs.
#ifndef GHOSTPOOL_NET_SOCKETS_H
#define GHOSTPOOL_NET_SOCKETS_H

#include <stdbool.h>
#include <zmq.h>

void socket_set(void *socket, int option, int value);

// Becomes readable when something may have changed, but only on an edge, which a send can swallow:
// before waiting on it, receive until there is no more.
int socket_descriptor(void *socket);

// A socket that gets these events of another. NULL if there are no sockets left.
void *monitor_open(void *context, void *socket, int events);
void monitor_close(void *monitor, void *socket);
bool monitor_next(void *monitor, int *event, int *value);

// Waits for whatever lingers.
void context_close(void *context);

#endif
