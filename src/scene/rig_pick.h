#ifndef GHOSTPOOL_SCENE_RIG_PICK_H
#define GHOSTPOOL_SCENE_RIG_PICK_H

#include "scene/rig.h"

// As rig_new, for the real robot or virtual vehicle with this name. For NULL it is the only real
// robot or, if there is none, the only vehicle. NULL with ERROR_INPUT.
Rig *rig_pick(const Scene *scene, const char *name, Error *error);

#endif
