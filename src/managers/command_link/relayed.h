// Packets that have left a modem in a linked world.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_RELAYED_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_RELAYED_H

#include "scene/address.h"
#include "world/world.h"

typedef struct {
    Envelope envelope;
    const uint8_t *bytes;
    double start;          // on this world's clock; it may be past
    uint64_t seed, number; // as in Packet
} Relayed;

// Launches it with no queue or latency, which it has been through. False if it cannot be sent.
bool command_link_relay(World *world, const Relayed *relayed);

#endif
