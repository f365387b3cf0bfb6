// Turns what a scene says of the sea into a Sea. It reads files, and fails with ERROR_INPUT naming
// the place in the scene.
#ifndef GHOSTPOOL_WORLD_LOAD_SEA_H
#define GHOSTPOOL_WORLD_LOAD_SEA_H

#include "ocean/sea.h"
#include "scene/scene.h"

// Returns one reference. A long load tells `progress` how far it has come.
Sea *load_sea(const Scene *scene, const Notifier *progress, Error *error);

#endif
