#include "host/managers.h"

#include "base/memory.h"
#include "managers/command_link/command_link.h"
#include "managers/disturbance/disturbance.h"
#include "managers/fleet/fleet.h"
#include "managers/manager.h"
#include "managers/navigation/navigation.h"

#include <string.h>

// In the order in which they answer, start and step.
// clang-format off
static const Manager *const MANAGERS[] = {
    &FLEET_MANAGER,
    &NAVIGATION_MANAGER,
    &DISTURBANCE_MANAGER,
    &LOCALIZE_MANAGER,
    &SONAR_MANAGER,
    &COLLISION_MANAGER,
    &COMMAND_LINK_MANAGER,
};
// clang-format on
_Static_assert(COUNT_OF(MANAGERS) <= MOST_MANAGERS, "the world has no room for their states");

static bool any_steps(const World *world) {
    for (size_t i = 0; i < world->state_count; i++)
        if (world->states[i].state && MANAGERS[i]->step)
            return true;
    return false;
}

void managers_advance(World *world, uint64_t tick) {
    if (tick < world->tick) {
        world_stop_managers(world);
        world_set_tick(world, tick);
    }
    while (world->state_count < COUNT_OF(MANAGERS)) {
        const Manager *manager = MANAGERS[world->state_count];
        void *state = manager->start && !world->follows ? manager->start(world) : NULL;
        world->states[world->state_count++] = (ManagerState){manager, state, manager->stop};
    }
    while (world->tick < tick && any_steps(world)) {
        world_set_tick(world, world->tick + 1);
        for (size_t i = 0; i < world->state_count; i++)
            if (world->states[i].state && MANAGERS[i]->step)
                MANAGERS[i]->step(world, world->states[i].state);
    }
    world_set_tick(world, tick);
}

void managers_answer(World *world, Ghost *ghost, const SenseRequest *request, SenseReply *reply) {
    SenseRequest corrected; // only the beams in use are worth copying
    memcpy(&corrected, request,
           offsetof(SenseRequest, beams) + request->beam_count * sizeof(SenseBeam));
    for (size_t i = 0; i < COUNT_OF(MANAGERS); i++)
        if (MANAGERS[i]->correct)
            MANAGERS[i]->correct(ghost, &corrected, reply);
    managers_answer_corrected(world, ghost, &corrected, reply);
}

void managers_answer_corrected(World *world, Ghost *ghost, const SenseRequest *request,
                               SenseReply *reply) {
    reply->tick = world->tick;
    reply->reading_count = request->beam_count;
    reply->revision = world->view->revision;
    for (size_t i = 0; i < COUNT_OF(MANAGERS); i++)
        if (MANAGERS[i]->answer)
            MANAGERS[i]->answer(world, ghost, request, reply);
    world_place_ghost(world, ghost, request->pose);
}
