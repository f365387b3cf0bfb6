// The manager's insides, for the files of this folder.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_LINK_STATE_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_LINK_STATE_H

#include "managers/command_link/command_link.h"
#include "world/fleet.h"

typedef struct {
    World *world;
    Ether *ether;
    uint64_t placings; // the fleet's, at the last step
    size_t errand_count, errand_capacity;
    struct TimedSend *errands; // one for each robot's each `send`
    struct Ear **ears;         // one for each vehicle; NULL until it hears something
} CommandLink;

// NULL for a real robot.
Vehicle *link_vehicle(const CommandLink *link, uint32_t robot);

// timed_sends.c
void timed_sends_start(CommandLink *link);
void timed_send_ring(CommandLink *link, uint32_t alarm, double time);

// drones.c
void drone_hear(CommandLink *link, const Fate *fate);
bool drone_is_under_orders(const CommandLink *link, uint32_t robot);
void drone_carry(const World *world, void *link, size_t vehicle, Baggage *baggage);

// Sends text of any length in as many packets as it takes. False if any is refused.
bool link_send_text(CommandLink *link, Envelope envelope, const uint8_t *bytes, double delay);

#endif
