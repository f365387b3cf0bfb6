// A world's meshes, made coarse enough for a phone to draw their shadows.
#ifndef GHOSTPOOL_WEB_OUTLINES_H
#define GHOSTPOOL_WEB_OUTLINES_H

#include "geometry/mesh.h"
#include "ghostpool.pb-c.h"
#include "scene/scene.h"

typedef struct {
    unsigned key; // counts up from 1
    char *file;
    double scale;
    bool used, tried;
    Mesh mesh; // in its own frame; empty until it is loaded, or if it cannot be
} Outline;

// A zeroed one is empty.
typedef struct {
    size_t count, capacity;
    Outline *items;
    unsigned last_key;
    bool wants_pool, tried_pool;
    Mesh pool; // the lining of the scene's mesh pool, in the world's frame
} Outlines;

void outlines_clear(Outlines *outlines);

// Keeps just those that a snapshot with obstacles needs.
void outlines_choose(Outlines *outlines, const Gpool__Snapshot *snapshot);

// Of the obstacle with this id, which is at `index` or later in that snapshot; 0 for none.
unsigned outlines_key(const Outlines *outlines, const Gpool__Snapshot *snapshot, size_t index,
                      uint32_t id);

bool outlines_are_missing(const Outlines *outlines);
// Reads those that are missing, each once. The page draws a box for one that fails.
void outlines_load(Outlines *outlines, const Scene *scene);

#endif
