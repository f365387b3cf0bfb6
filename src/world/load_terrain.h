// Turns a scene's seabed and ice into reliefs. It reads files, and fails with ERROR_INPUT naming
// the place in the scene.
#ifndef GHOSTPOOL_WORLD_LOAD_TERRAIN_H
#define GHOSTPOOL_WORLD_LOAD_TERRAIN_H

#include "world/view.h"

// The caller releases both shapes, whatever happens. Warnings and progress go to `notes`.
bool load_terrain(const Scene *scene, const Notifier *notes, Terrain *terrain, Error *error);

#endif
