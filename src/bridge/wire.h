// How the bridge's state machines meet a link, so that a test can stand in for the link.
#ifndef GHOSTPOOL_BRIDGE_WIRE_H
#define GHOSTPOOL_BRIDGE_WIRE_H

#include "link/link.h"

// Outwards. The calls mean what link.h says of theirs. A zeroed one is no link.
typedef struct {
    bool (*write)(void *context, int peer, const void *bytes, size_t size);
    double (*backlog)(void *context, int peer); // seconds until what was written has left
    bool (*has_peer)(void *context, int peer);
    bool (*send_break)(void *context);
    void *context;
    LinkKind kind;
    double seconds_per_byte;
} Wire;

// Inwards. `on_peer` may be NULL.
typedef struct {
    void (*on_data)(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now);
    void (*on_peer)(void *context, int peer, bool present, double now);
    void *context;
} Listener;

// Writes to whoever is there. That nobody is, is no drop.
static inline void wire_broadcast(const Wire *wire, const void *bytes, size_t size) {
    if (wire->write && wire->has_peer(wire->context, LINK_ALL_PEERS))
        wire->write(wire->context, LINK_ALL_PEERS, bytes, size);
}

#endif
