// The keys of a scene's `water` that are about light.
#ifndef GHOSTPOOL_SCENE_READ_OPTICS_H
#define GHOSTPOOL_SCENE_READ_OPTICS_H

#include "ocean/optics.h"
#include "scene/yaml.h"

#define OPTICS_KEYS "jerlov", "daylight"

// `water` may be NULL. What it does not say is DEFAULT_OPTICS.
Optics read_optics(Yaml *yaml, const YamlNode *water);

#endif
