#include "host/managers.h"

#include "base/memory.h"
#include "managers/manager.h"

#include <string.h>

static const Manager *const MANAGERS[] = {&LOCALIZE_MANAGER, &SONAR_MANAGER, &COLLISION_MANAGER};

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
