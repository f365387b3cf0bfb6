// Reads a scene's `checks`, and complains as in yaml.h.
#ifndef GHOSTPOOL_SCENE_READ_CHECKS_H
#define GHOSTPOOL_SCENE_READ_CHECKS_H

#include "scene/scene.h"

// After the scene's robots. `map` may be NULL.
void read_checks(Yaml *yaml, const YamlNode *map, Scene *scene);

#endif
