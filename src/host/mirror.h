// A watcher's own copy of a world's geometry: its scene, with the edits that it is told of. Loading
// reads files, and fails with ERROR_INPUT.
#ifndef GHOSTPOOL_HOST_MIRROR_H
#define GHOSTPOOL_HOST_MIRROR_H

#include "ghostpool.pb-c.h"
#include "world/world.h"

// A zeroed one is empty.
typedef struct {
    Scene *scene;
    World *world;
    uint64_t loads;        // counts the scenes that it has had
    Gpool__Witness *edits; // NULL while there are none
} Mirror;

// Takes over the scene, whatever happens. After a failure the mirror is as it was.
bool mirror_load(Mirror *mirror, Scene *scene, const Notifier *warnings, Error *error);
void mirror_clear(Mirror *mirror);

// Brings it to the witness's revision, or with NULL back to its scene. Added meshes are in `folder`
// under their hashes. After a failure it has the edits that came before the one that failed.
bool mirror_take_edits(Mirror *mirror, const Gpool__Witness *edits, const char *folder,
                       Error *error);

// The obstacle that the ray meets first with the world's clock at `time`: its index in the view, or
// -1.
int mirror_pick(const Mirror *mirror, Ray ray, double time, double *distance);

#endif
