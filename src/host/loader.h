// Loads edits' meshes beside the world's loop, so that no reading waits for one. Each world's
// changes are still made in the order that they came.
#ifndef GHOSTPOOL_HOST_LOADER_H
#define GHOSTPOOL_HOST_LOADER_H

#include "host/edits.h"

enum { MOST_WAITING_EDITS = 256 };
// Seconds for all of a world's added meshes together, since each start loads them all again. It is
// less than a command waits for an answer.
#define LONGEST_MESH_LOAD 100.0
// What a start is allowed for them, on a machine that may be slower or busier.
#define LONGEST_MESH_RELOAD (3 * LONGEST_MESH_LOAD)

typedef struct Revision {
    World *world; // the host's, or a neighbour's scenery
    const Gpool__Witness *edits;
    // Both are called on the loop. The call may have no agent.
    void (*make)(const Call *call, const EditSite *site, const Gpool__Witness *edits);
    // For one that has all of its world's edits: a newer one came while it waited. Else NULL.
    void (*overtaken)(const Call *call);
} Revision;

// Makes a new host's stored edits, and waits for their meshes. Fails with ERROR_INPUT.
bool loader_restore(Host *host, const Gpool__WorldStart *start, Error *error);

// Makes it at once if nothing has to load, and else keeps a copy. If too many wait, it refuses the
// call with BUSY.
void loader_submit(const Call *call, Revision revision);

// Makes those that are ready, and returns when to call again.
double loader_advance(Host *host, double now);
bool loader_is_busy(const Host *host);
// What still waits is dropped.
void loader_close(Host *host);

#endif
