#include "host/managers.h"

#include "base/memory.h"
#include "managers/manager.h"

static const Manager *const MANAGERS[] = {&SONAR_MANAGER, &COLLISION_MANAGER};

void managers_answer(World *world, Ghost *ghost, const SenseRequest *request, SenseReply *reply) {
    reply->tick = world->tick;
    reply->reading_count = request->beam_count;
    reply->revision = world->view->revision;
    for (size_t i = 0; i < COUNT_OF(MANAGERS); i++)
        MANAGERS[i]->answer(world, ghost, request, reply);
    world_place_ghost(world, ghost, request->pose);
}
