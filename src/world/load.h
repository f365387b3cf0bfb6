// Turns what a scene describes into geometry. Each reads files, and fails with ERROR_INPUT naming
// the place in the scene. Doubts about a mesh's units go to `warnings`.
#ifndef GHOSTPOOL_WORLD_LOAD_H
#define GHOSTPOOL_WORLD_LOAD_H

#include "geometry/pool.h"
#include "world/view.h"

// Each returns one reference.
Pool *load_pool(const Scene *scene, const Notifier *warnings, Error *error);
// Its error names no place.
Shape *load_shape(Manifest *files, const Obstacle *obstacle, Error *error);

bool same_shape(const Obstacle *a, const Obstacle *b);

// The first revision. Ids count up from FIRST_BODY_ID in the scene's order.
View *load_view(const Scene *scene, const Pool *pool, const Notifier *warnings, Error *error);

// Has each device read its own files.
bool load_devices(const Scene *scene, Error *error);

#endif
