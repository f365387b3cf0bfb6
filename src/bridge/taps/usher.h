// Lets new clients into a Ping stream that is already running. Ping Viewer takes the first frame
// that it hears for the answer to "what device are you?", so a newcomer's share of the stream is
// held until that answer has come, or until it is clear that it will not ask.
#ifndef GHOSTPOOL_BRIDGE_TAPS_USHER_H
#define GHOSTPOOL_BRIDGE_TAPS_USHER_H

#include "bridge/wire.h"
#include "protocols/ping.h"

typedef struct {
    bool waits, asked;
    double until;
    size_t size;
    uint8_t held[8 * LARGEST_FRAME];
} Newcomer;

// Start it with the wire set, and `last_sent` at -INFINITY.
typedef struct {
    Wire wire;
    double last_sent;
    Newcomer peers[LINK_MOST_PEERS];
} Usher;

void usher_see_peer(Usher *usher, int peer, bool present, double now);
void usher_hear(Usher *usher, int peer, PingMessage message, double now);

// To every client. The bytes hold no part of a frame without the rest.
void usher_send(Usher *usher, const uint8_t *bytes, size_t size, double now);

// Returns when to call again.
double usher_expire(Usher *usher, double now);

#endif
