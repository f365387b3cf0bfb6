// What the cache holds of a server's world besides its files: see gpool.KeptWorld. All but
// kept_world_path and kept_world_new block.
#ifndef GHOSTPOOL_BRIDGE_AFAR_KEPT_WORLD_H
#define GHOSTPOOL_BRIDGE_AFAR_KEPT_WORLD_H

#include "ghostpool.pb-c.h"
#include "net/identity.h"

// One for each server, person and world, whatever address leads there. The caller frees it.
char *kept_world_path(const char *folder, const Identity *identity, const char *world);

// A world with no edits, from its Bundle. Free it as one that was unpacked.
Gpool__KeptWorld *kept_world_new(Gpool__File *const *bundle, size_t count);
void kept_world_free(Gpool__KeptWorld *kept); // accepts NULL

// Whether both are made from the same files.
bool kept_worlds_match(const Gpool__KeptWorld *a, const Gpool__KeptWorld *b);

// Calls `visit` for each file that the scene and its edits need, until that is false.
bool kept_world_each_file(const Gpool__KeptWorld *kept,
                          bool (*visit)(void *context, const Gpool__File *file), void *context);

// Checks its files in `folder` too. Both fail with ERROR_INPUT.
Gpool__KeptWorld *kept_world_read(const char *path, const char *folder, Error *error);
bool kept_world_write(const char *path, const Gpool__KeptWorld *kept, Error *error);

#endif
