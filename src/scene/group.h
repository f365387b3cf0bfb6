// A scene's virtual vehicles. One entry under `robots` is a group, whose vehicles share all but
// their names and places.
#ifndef GHOSTPOOL_SCENE_GROUP_H
#define GHOSTPOOL_SCENE_GROUP_H

#include "scene/order.h"
#include "scene/scene.h"

enum { MOST_VEHICLES = 200000 };

// These have the same numbers on the wire, less one.
typedef enum { MOTION_FORCES, MOTION_KINEMATIC, MOTION_REPORTED, MOTIONS } Motion;
extern const char *const MOTION_NAMES[];

// Whether the pool's walls hold it. Unless the scene says, they do if it starts between them.
typedef enum { PENNED_NO, PENNED_YES, PENNED_IF_INSIDE } Penned;

typedef struct Group {
    const RobotSpec *spec; // its `radius` is the hull's only without a model
    const Devices *devices;
    char *model; // as the scene writes it; NULL for `kinematic`
    Place model_place;
    Vec3 size; // without a model, of a box that is its hull; zero for a sphere
    Motion motion;
    Penned penned;
    size_t first, count; // among all the scene's vehicles
    double spacing;      // 0 where the scene gives none
    const Script *script;
    bool real; // it stands for a real robot of a linked world
} Group;

// It ignores `fusion` and `localize`, so that adding a model is all it takes to make a robot
// virtual.
#define VEHICLE_KEYS                                                                               \
    "name", "model", "motion", "radius", "size", "position", "rpy", "count", "spacing", "in_pool", \
        "sensors", "commands", "fusion", "localize", DRONE_KEYS

// Reads a scene's `robots`, real and virtual, and complains as in yaml.h.
void read_robots(Yaml *yaml, const YamlNode *list, Scene *scene);
void groups_clear(Scene *scene);

// `member` counts from 0.
void group_member_name(const Group *group, size_t member, char name[NAME_SIZE]);

// The group of the vehicle with this name, or NULL. Sets its index among all the scene's vehicles.
const Group *scene_find_vehicle(const Scene *scene, const char *name, size_t *vehicle);

// The run of vehicles that a name stands for: one, or a whole group. Fails with ERROR_INPUT.
bool scene_pick_vehicles(const Scene *scene, const char *name, size_t *first, size_t *count,
                         Error *error);

#endif
