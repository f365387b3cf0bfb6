// A scene whose files lie in one folder under their hashes, as on a server or in a client's cache.
#ifndef GHOSTPOOL_HOST_BUNDLE_H
#define GHOSTPOOL_HOST_BUNDLE_H

#include "ghostpool.pb-c.h"
#include "scene/scene.h"

enum { MOST_BUNDLE_FILES = 1000 };

// Whether there is a scene and every hash is one.
bool bundle_is_valid(Gpool__File *const *files, size_t count);

// The scene is the first file, and can reach no file but these. Fails with ERROR_INPUT.
Scene *bundle_open_scene(Gpool__File *const *files, size_t count, const char *folder, Error *error);

#endif
