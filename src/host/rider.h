// A bridge or a client may join as a virtual vehicle, to read its sensors as a real robot's are
// read. It gets a ghost that rides the vehicle: one that is not in the world, and has its id.
#ifndef GHOSTPOOL_HOST_RIDER_H
#define GHOSTPOOL_HOST_RIDER_H

#include "base/sense.h"
#include "world/fleet.h"

// False if there is no vehicle of that name.
bool rider_describe(const World *world, const char *name, RobotSpec *spec);

// NULL if there is no vehicle of that name. It is freed by world_remove_ghost.
Ghost *rider_new(const World *world, const char *name);

static inline bool ghost_rides(const World *world, const Ghost *ghost) {
    size_t vehicle = 0;
    return fleet_find_id(world->fleet, ghost->id, &vehicle);
}

// In place of managers_answer. Beams are cast from the request's poses, which move nothing, and
// suffer the vehicle's faults. Contacts and clearances are the vehicle's own.
void rider_answer(const World *world, Ghost *rider, const SenseRequest *request, SenseReply *reply);

#endif
