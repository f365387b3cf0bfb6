#include "geometry/crowd.h"

#include "base/memory.h"

#include <string.h>

Crowd *crowd_new(size_t count) {
    Crowd *crowd = memory_new(1, sizeof *crowd);
    crowd->references = 1;
    crowd->count = count;
    crowd->bodies = memory_new(count, sizeof(Body));
    crowd->cubes = memory_new(count, sizeof(Cube));
    crowd->tree = box_tree_new(count);
    pthread_mutex_init(&crowd->fitting, NULL);
    return crowd;
}

Crowd *crowd_retain(Crowd *crowd) {
    if (crowd)
        crowd->references++;
    return crowd;
}

void crowd_release(Crowd *crowd) {
    if (!crowd || --crowd->references > 0)
        return;
    pthread_mutex_destroy(&crowd->fitting);
    box_tree_free(&crowd->tree);
    free(crowd->cubes);
    free(crowd->bodies);
    free(crowd);
}

void crowd_changed(Crowd *crowd, const uint32_t *order) {
    if (order)
        memcpy(crowd->tree.order, order, crowd->count * sizeof *order);
    crowd->fitted = false;
}

const BoxTree *crowd_tree(const Crowd *crowd) {
    if (crowd->fitted)
        return &crowd->tree;
    Crowd *cache = (Crowd *)crowd; // nothing that a reader can tell changes
    pthread_mutex_lock(&cache->fitting);
    if (!cache->fitted)
        box_tree_fit(&cache->tree, cache->cubes);
    cache->fitted = true;
    pthread_mutex_unlock(&cache->fitting);
    return &crowd->tree;
}
