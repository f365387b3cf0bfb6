// Many bodies that move, as they are at one instant. Whoever holds the only reference may fill it
// anew; once shared it never changes, and any number of threads may ask it things. Its tree is
// fitted only when someone asks.
#ifndef GHOSTPOOL_GEOMETRY_CROWD_H
#define GHOSTPOOL_GEOMETRY_CROWD_H

#include "geometry/box_tree.h"
#include "geometry/space.h"

#include <pthread.h>

struct Crowd {
    atomic_int references;
    size_t count;
    Body *bodies; // their shapes are borrowed
    Cube *cubes;  // one round each body; one that is left out is not there
    // Private.
    BoxTree tree;
    atomic_bool fitted;
    pthread_mutex_t fitting;
};

// Returns one reference. Both of the others accept NULL.
Crowd *crowd_new(size_t count);
Crowd *crowd_retain(Crowd *crowd);
void crowd_release(Crowd *crowd);

// Call it after changing the bodies. `order` is as in BoxTree, or NULL to keep the last.
void crowd_changed(Crowd *crowd, const uint32_t *order);

// Its items are indices into `bodies`.
const BoxTree *crowd_tree(const Crowd *crowd);

#endif
