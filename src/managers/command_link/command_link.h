// The command link: a world's modems, its scene's timed sends, and its drones' obedience. Every
// fate goes to the world's eavesdropper.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_COMMAND_LINK_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_COMMAND_LINK_H

#include "managers/command_link/ether.h"
#include "managers/manager.h"

// It steps after the fleet.
extern const Manager COMMAND_LINK_MANAGER;

// As ether_send, at the world's time.
bool command_link_send(World *world, const Envelope *envelope, const uint8_t *bytes,
                       Receipt *receipt, Error *error);

// When something next happens, on the world's clock; INFINITY for never.
double command_link_next_due(const World *world);

// A robot's name, which lasts as long as the world; "all" for EVERYONE.
const char *command_link_name(const World *world, uint32_t robot);

#endif
