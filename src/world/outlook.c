#include "world/outlook.h"

#include "base/memory.h"
#include "geometry/crowd.h"

Outlook outlook_take(const World *world, Surroundings surroundings, Pool *pool) {
    Body *moving = memory_new(surroundings.moving_count, sizeof *moving);
    for (size_t i = 0; i < surroundings.moving_count; i++) {
        moving[i] = surroundings.moving[i];
        shape_retain(moving[i].shape);
    }
    surroundings.moving = moving;
    crowd_retain((Crowd *)surroundings.crowd);
    return (Outlook){world_time(world), world->tick, view_retain(world->view), pool_retain(pool),
                     surroundings};
}

void outlook_release(Outlook *outlook) {
    for (size_t i = 0; i < outlook->surroundings.moving_count; i++)
        shape_release(outlook->surroundings.moving[i].shape);
    free((Body *)outlook->surroundings.moving);
    crowd_release((Crowd *)outlook->surroundings.crowd);
    view_release(outlook->view);
    pool_release(outlook->pool);
    *outlook = (Outlook){0};
}
