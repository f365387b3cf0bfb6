#include "world/view.h"

#include "base/memory.h"

View *view_new(uint64_t revision, double seabed, const Obstacle *obstacles, const Body *bodies,
               size_t count) {
    View *view = memory_new(1, sizeof *view);
    *view = (View){1, revision, seabed, space_new(bodies, count),
                   memory_copy(obstacles, count * sizeof *obstacles)};
    for (size_t i = 0; i < count; i++)
        if (obstacles[i].mesh.name)
            view->obstacles[i].mesh.name = string_copy(obstacles[i].mesh.name);
    return view;
}

View *view_retain(View *view) {
    view->references++;
    return view;
}

void view_release(View *view) {
    if (!view || --view->references > 0)
        return;
    for (size_t i = 0; i < view->space->count; i++)
        free(view->obstacles[i].mesh.name);
    free(view->obstacles);
    space_free(view->space);
    free(view);
}

static int compare_id(const void *id, const void *body) {
    uint32_t a = *(const uint32_t *)id, b = ((const Body *)body)->id;
    return (a > b) - (a < b);
}

const Obstacle *view_obstacle(const View *view, uint32_t id) {
    const Space *space = view->space;
    const Body *body = bsearch(&id, space->bodies, space->count, sizeof(Body), compare_id);
    return body ? &view->obstacles[body - space->bodies] : NULL;
}
