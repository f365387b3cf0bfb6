// A linked world's scene: its own, with a group more for each entry under `robots` in the other
// worlds' scenes. Their real robots become vehicles that only ever stand where they are told.
#ifndef GHOSTPOOL_SCENE_JOINT_H
#define GHOSTPOOL_SCENE_JOINT_H

#include "scene/group.h"

typedef struct {
    const char *world; // its name
    const Scene *scene;
} NamedScene;

// Whether the scenes have one frame, and no two robots have one name. Fails with ERROR_INPUT.
bool scenes_may_join(const NamedScene *scenes, size_t count, Error *error);

// For scenes that may join, and must outlive the result. After the own one's come each other's
// vehicles and then its real robots. Their files are added to the own one's, as WORLD/NAME.
Scene *joint_new(const NamedScene *scenes, size_t count, size_t own);
void joint_free(Scene *joint); // accepts NULL

// How many vehicles are not guests. They come first.
static inline size_t scene_own_vehicles(const Scene *scene) {
    return scene->guest_count ? scene->groups[scene->group_count - scene->guest_count].first
                              : scene->vehicle_count;
}

#endif
