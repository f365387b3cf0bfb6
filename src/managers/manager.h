// A manager is one service of a world. It owns no socket, and what it remembers is in the world.
#ifndef GHOSTPOOL_MANAGERS_MANAGER_H
#define GHOSTPOOL_MANAGERS_MANAGER_H

#include "base/sense.h"
#include "world/baggage.h"

typedef struct {
    // Puts the robot's true poses in the request, before any manager answers it. Either may be
    // NULL.
    void (*correct)(Ghost *ghost, SenseRequest *request, SenseReply *reply);
    // Fills its own part of the reply. The ghost is still at its last pose. The request has been
    // checked: its poses are sane and its sensors exist.
    void (*answer)(const World *world, Ghost *ghost, const SenseRequest *request,
                   SenseReply *reply);
    // For one that remembers things; all may be NULL. `start` gives its state, which
    // world_state_of finds again, or NULL if the scene gives it nothing to do. `step` is called
    // each time that the clock has gone on by one tick. A clock that is put back starts it afresh.
    void *(*start)(World *world);
    void (*step)(World *world, void *state);
    void (*stop)(void *state);
    // Packs or unpacks what it remembers of a vehicle that goes to a linked world. May be NULL.
    void (*carry)(const World *world, void *state, size_t vehicle, Baggage *baggage);
} Manager;

extern const Manager LOCALIZE_MANAGER, SONAR_MANAGER, COLLISION_MANAGER;

#endif
