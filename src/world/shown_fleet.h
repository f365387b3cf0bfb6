// What is shown of a world's virtual vehicles: their hulls, poses and trails. Metres and NED; `now`
// is whichever clock the watcher keeps.
#ifndef GHOSTPOOL_WORLD_SHOWN_FLEET_H
#define GHOSTPOOL_WORLD_SHOWN_FLEET_H

#include "vehicle/hull.h"
#include "world/activity.h"

typedef struct {
    char name[NAME_SIZE], model[NAME_SIZE];
    size_t first, count; // among all the vehicles
    HullShape shape;
    Vec3 centre, size; // of the box round the hull
    double radius;     // no part is farther than this from the pose
} ShownGroup;

typedef struct {
    size_t group;
    bool placed, diverged, driven;
    Pose pose;
    double touched_until; // a contact is shown this long
    uint64_t trail_count;
} ShownVehicle;

// A zeroed one is empty.
typedef struct {
    size_t group_count, count;
    ShownGroup *groups;
    ShownVehicle *vehicles;
    size_t trail_length; // points kept of each; the larger the fleet, the fewer
    TrailPoint *trails;
} ShownFleet;

void shown_fleet_clear(ShownFleet *fleet);

// Takes over the groups, and sets each one's `first`. If they are those that it has, the vehicles
// stay where they are.
void shown_fleet_describe(ShownFleet *fleet, ShownGroup *groups, size_t count);

void shown_fleet_place(ShownFleet *fleet, size_t vehicle, Pose pose, bool contact, double now);

// The newest has age 0. NULL beyond the oldest.
const TrailPoint *shown_fleet_trail(const ShownFleet *fleet, size_t vehicle, size_t age);

void shown_fleet_name(const ShownFleet *fleet, size_t vehicle, char name[NAME_SIZE]);
bool shown_fleet_find(const ShownFleet *fleet, const char *name, size_t *vehicle);

// A few vehicles are also told of as robots are, for their readings. Whether this is one of them.
bool shown_fleet_holds(const ShownFleet *fleet, const Activity *robot, size_t *vehicle);

#endif
