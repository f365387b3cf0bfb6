// What one robot can meet, frozen at one tick, so that another thread may take its time over it.
#ifndef GHOSTPOOL_WORLD_OUTLOOK_H
#define GHOSTPOOL_WORLD_OUTLOOK_H

#include "world/world.h"

typedef struct {
    double time;
    uint64_t tick;
    View *view;
    Pool *pool;                // the robot's
    Surroundings surroundings; // good until outlook_release
} Outlook;

// On the world's thread. Any thread may then read it, and release it.
Outlook outlook_take(const World *world, Surroundings surroundings, Pool *pool);
void outlook_release(Outlook *outlook);

#endif
