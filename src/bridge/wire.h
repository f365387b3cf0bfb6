// How the bridge's state machines meet a link, so that a test can stand in for the link.
#ifndef GHOSTPOOL_BRIDGE_WIRE_H
#define GHOSTPOOL_BRIDGE_WIRE_H

#include "link/link.h"

// Outwards. The calls mean what link.h says of theirs.
typedef struct {
    bool (*write)(void *context, int peer, const void *bytes, size_t size);
    double (*backlog)(void *context, int peer); // seconds until what was written has left
    void *context;
} Wire;

// Inwards.
typedef struct {
    void (*on_data)(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now);
    void (*on_peer)(void *context, int peer, bool present, double now);
    void *context;
} Listener;

Wire wire_of_link(Link *link);

// link_service, for a Listener.
void listener_service(const Listener *listener, Link *link, const struct pollfd *polls, double now);

#endif
