// Reads what a scene says of the sea, and complains as in yaml.h.
#ifndef GHOSTPOOL_SCENE_READ_SEA_H
#define GHOSTPOOL_SCENE_READ_SEA_H

#include "scene/scene.h"

// The keys of a scene's root that are read here.
#define SEA_KEYS "origin", "water", "seabed"

// Sets the scene's `sea`, `sound_speed` and `seabed`. Its frame must be known.
void read_sea(Yaml *yaml, Scene *scene);

#endif
