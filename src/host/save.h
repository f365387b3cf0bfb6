// Writes a mirror's world, edits and all, as a scene. What was not edited is written as the scene
// had it, but for its layout, its aliases, and comments other than those at the top.
#ifndef GHOSTPOOL_HOST_SAVE_H
#define GHOSTPOOL_HOST_SAVE_H

#include "host/mirror.h"

// The definition of the view's obstacle at this index, as one line. The caller frees it.
char *save_obstacle(const Mirror *mirror, size_t index);

// Unless `path` is beside the scene's own file, the files that it needs are copied to a folder
// beside it. Fails with ERROR_INPUT.
bool save_scene(const Mirror *mirror, const char *path, Error *error);

// NAME-edited.yaml, with a number if that is taken: beside the scene's file if it can be, and else
// in the current folder. The caller frees it.
char *save_free_path(const Mirror *mirror);

#endif
