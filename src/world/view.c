#include "world/view.h"

#include "base/memory.h"

#include <string.h>

View *view_new(uint64_t revision, double seabed, const Terrain *terrain, const Obstacle *obstacles,
               const Body *bodies, size_t count) {
    View *view = memory_new(1, sizeof *view);
    *view = (View){1,
                   revision,
                   seabed,
                   *terrain,
                   count,
                   memory_new(count, sizeof *obstacles),
                   memory_copy(bodies, count * sizeof *bodies),
                   NULL};
    size_t across = terrain->beyond ? terrain->beyond->count : 0, still_count = 0;
    Body *still = memory_new(count + 2 + across, sizeof *still);
    for (size_t i = 0; i < across; i++)
        if (!terrain->beyond->things[i].moves)
            still[still_count++] = terrain->beyond->things[i].body;
    if (terrain->bed.shape) // the space keeps these two alive
        still[still_count++] = terrain->bed;
    if (terrain->ice.shape)
        still[still_count++] = terrain->ice;
    for (size_t i = 0; i < count; i++) {
        view->obstacles[i] = obstacle_copy(&obstacles[i]);
        shape_retain(bodies[i].shape);
        if (obstacles[i].waypoints.count == 0)
            still[still_count++] = bodies[i];
    }
    view->space = space_new(still, still_count);
    free(still);
    return view;
}

View *view_retain(View *view) {
    view->references++;
    return view;
}

void view_release(View *view) {
    if (!view || --view->references > 0)
        return;
    for (size_t i = 0; i < view->count; i++) {
        obstacle_clear(&view->obstacles[i]);
        shape_release(view->bodies[i].shape);
    }
    free(view->bodies);
    free(view->obstacles);
    space_free(view->space);
    free(view);
}

static int compare_id(const void *id, const void *body) {
    uint32_t a = *(const uint32_t *)id, b = ((const Body *)body)->id;
    return (a > b) - (a < b);
}

const Obstacle *view_obstacle(const View *view, uint32_t id) {
    const Body *body = bsearch(&id, view->bodies, view->count, sizeof(Body), compare_id);
    return body ? &view->obstacles[body - view->bodies] : NULL;
}

int view_find(const View *view, const char *name) {
    for (size_t i = 0; i < view->count; i++)
        if (strcmp(view->obstacles[i].name, name) == 0)
            return (int)i;
    return -1;
}
