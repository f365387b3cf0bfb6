// Every robot of a world, real or virtual, for managers that treat them alike.
#ifndef GHOSTPOOL_WORLD_ROBOTS_H
#define GHOSTPOOL_WORLD_ROBOTS_H

#include "world/fleet.h"

// What it points to is the world's.
typedef struct {
    uint32_t id; // a vehicle's never changes; a ghost gets a new one each time that it joins
    const char *name;
    Ghost *ghost;   // NULL for a virtual vehicle
    size_t vehicle; // its index in the fleet, if it is one
    bool placed;    // if not, it is nowhere yet
    Pose pose;
    Vec3 velocity;         // over the ground, in the world's frame
    const RobotSpec *spec; // a group's vehicles share it, so its name is the group's
    const Devices *devices;
    Pool *pool;
} WorldRobot;

// The vehicles come first, in the fleet's order, and then the ghosts in no lasting order.
WorldRobot world_robot(const World *world, size_t index);

// False if there is none; a real robot is there only while it is joined.
bool world_robot_named(const World *world, const char *name, WorldRobot *robot);
bool world_robot_with_id(const World *world, uint32_t id, WorldRobot *robot);

// As world_surroundings.
Surroundings world_robot_surroundings(const World *world, const WorldRobot *robot);

// Passes it on to whoever runs the world. Only on the world's own thread.
void world_tell(const World *world, const Happening *happening);

#endif
