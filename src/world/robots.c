#include "world/robots.h"

#include <string.h>

WorldRobot world_robot(const World *world, size_t index) {
    const Fleet *fleet = world->fleet;
    if (index >= fleet->count) {
        Ghost *ghost = world->ghosts[index - fleet->count];
        return (WorldRobot){ghost->id,      ghost->spec.name, ghost,           0,
                            ghost->placed,  ghost->pose,      ghost->velocity, &ghost->spec,
                            ghost->devices, ghost->pool};
    }
    const Vehicle *vehicle = &fleet->vehicles[index];
    const Group *group = vehicle->squad->group;
    const VehicleState *state = &fleet->states[index];
    return (WorldRobot){fleet->first_id + (uint32_t)index,
                        vehicle->name,
                        NULL,
                        index,
                        true,
                        state->pose,
                        quat_rotate(state->pose.attitude, state->velocity),
                        group->spec,
                        group->devices,
                        fleet_pool_of(world, index)};
}

bool world_robot_named(const World *world, const char *name, WorldRobot *robot) {
    size_t index = 0;
    bool found = scene_find_vehicle(world->scene, name, &index);
    for (size_t i = 0; !found && i < world->ghost_count; i++) {
        found = strcmp(world->ghosts[i]->spec.name, name) == 0;
        index = world->fleet->count + i;
    }
    if (found)
        *robot = world_robot(world, index);
    return found;
}

bool world_robot_with_id(const World *world, uint32_t id, WorldRobot *robot) {
    size_t index = 0;
    bool found = fleet_find_id(world->fleet, id, &index);
    for (size_t i = 0; !found && i < world->ghost_count; i++) {
        found = world->ghosts[i]->id == id;
        index = world->fleet->count + i;
    }
    if (found)
        *robot = world_robot(world, index);
    return found;
}

Surroundings world_robot_surroundings(const World *world, const WorldRobot *robot) {
    return robot->ghost ? world_surroundings(world, robot->ghost)
                        : fleet_surroundings(world, robot->vehicle);
}

void world_tell(const World *world, const Happening *happening) {
    if (world->audience.hear)
        world->audience.hear(world->audience.context, happening);
}
