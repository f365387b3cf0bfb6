// The broad phase of vehicles' collisions. Each vehicle has a short list of those that were near it
// when the lists were made, and they hold until one of them has gone a fixed way from there. So
// most steps search nothing.
#ifndef GHOSTPOOL_MANAGERS_COLLISION_NEIGHBOURS_H
#define GHOSTPOOL_MANAGERS_COLLISION_NEIGHBOURS_H

#include "world/fleet.h"

enum { MOST_NEIGHBOURS = 15 };

typedef struct {
    uint32_t count; // over MOST_NEIGHBOURS, the tree is asked each time instead
    uint32_t others[MOST_NEIGHBOURS];
} Neighbourhood;

typedef struct {
    Cube *bounds; // that each vehicle has to stay inside
    BoxTree tree; // of those
    Neighbourhood *lists;
    uint64_t renewals;
} Neighbours;

Neighbours neighbours_new(size_t count);
void neighbours_free(Neighbours *neighbours);

// Whether the lists still hold for a vehicle that is now in this cube.
static inline bool neighbours_hold(const Neighbours *neighbours, size_t vehicle, Cube now) {
    const Cube *bound = &neighbours->bounds[vehicle];
    float room = bound->reach - now.reach;
    return fabsf(now.centre[0] - bound->centre[0]) < room &&
           fabsf(now.centre[1] - bound->centre[1]) < room &&
           fabsf(now.centre[2] - bound->centre[2]) < room;
}

void neighbours_renew(Neighbours *neighbours, const World *world, const Cube *cubes);

// Calls `visit` for each other vehicle that may touch this one, in an order that depends only on
// where they all are and have been.
void neighbours_each(const Neighbours *neighbours, size_t vehicle, Cube now,
                     void (*visit)(void *context, size_t other), void *context);

#endif
