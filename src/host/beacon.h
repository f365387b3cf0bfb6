// Lets a viewer find the world that this user's bridge has started from a scene file. That world
// listens under a name which is made from the file's path.
#ifndef GHOSTPOOL_HOST_BEACON_H
#define GHOSTPOOL_HOST_BEACON_H

#include "host/world_process.h"

// As world_listener_open, which it falls back on if another bridge has the name.
int beacon_listen(const char *scene_path, Error *error);

// False unless one of this user's processes is listening there.
bool beacon_find(const char *scene_path, char address[WORLD_ADDRESS_SIZE]);

#endif
