#include "world/edit.h"

#include "base/memory.h"
#include "base/text.h"
#include "world/load.h"

#include <string.h>

static void append(Draft *draft, const Obstacle *obstacle, Body body) {
    View *view = &draft->view;
    view->obstacles = memory_reserve(view->obstacles, &draft->obstacle_capacity, view->count + 1,
                                     sizeof(Obstacle));
    view->bodies =
        memory_reserve(view->bodies, &draft->body_capacity, view->count + 1, sizeof(Body));
    view->obstacles[view->count] = obstacle_copy(obstacle);
    view->bodies[view->count++] = body;
}

Draft draft_from(World *world, const View *view) {
    Draft draft = {.world = world};
    for (size_t i = 0; i < view->count; i++) {
        append(&draft, &view->obstacles[i], view->bodies[i]);
        shape_retain(view->bodies[i].shape);
    }
    return draft;
}

void draft_discard(Draft *draft) {
    while (draft->view.count > 0)
        draft_remove(draft, draft->view.count - 1);
    free(draft->view.obstacles);
    free(draft->view.bodies);
}

void draft_commit(Draft *draft, uint64_t revision) {
    const View *view = &draft->view, *old = draft->world->view;
    world_set_view(draft->world, view_new(revision, old->seabed, &old->terrain, view->obstacles,
                                          view->bodies, view->count));
    draft_discard(draft);
}

Shape *shape_in_view(const View *view, const Obstacle *obstacle) {
    int old = view_find(view, obstacle->name);
    return old >= 0 && same_shape(&view->obstacles[old], obstacle) ? view->bodies[old].shape : NULL;
}

bool draft_add(Draft *draft, const Obstacle *obstacle, Shape *loaded, Error *error) {
    if (view_find(&draft->view, obstacle->name) >= 0)
        return FAIL(error, ERROR_INPUT, "there is already an obstacle '%s'; move or remove it",
                    obstacle->name);
    if (draft->view.count >= MOST_OBSTACLES)
        return FAIL(error, ERROR_INPUT, "the world has %d obstacles, which is the limit",
                    MOST_OBSTACLES);
    Shape *shape =
        loaded ? shape_retain(loaded) : load_shape(draft->world->scene->files, obstacle, error);
    if (shape)
        append(draft, obstacle, (Body){shape, obstacle->pose, draft->world->next_id++});
    return shape;
}

bool draft_find(const Draft *draft, const char *name, size_t *index, Error *error) {
    const View *view = &draft->view;
    int found = view_find(view, name);
    *index = (size_t)found;
    if (found >= 0)
        return true;
    const char **names = memory_new(view->count + 1, sizeof *names);
    for (size_t i = 0; i < view->count; i++)
        names[i] = view->obstacles[i].name;
    char advice[320] = "the world has none";
    if (view->count > 0)
        text_suggest(name, names, advice, sizeof advice);
    free(names);
    return FAIL(error, ERROR_INPUT, "there is no obstacle '%s'; %s", name, advice);
}

void draft_move(Draft *draft, size_t index, Pose start) {
    draft->view.obstacles[index].pose = draft->view.bodies[index].pose = start;
}

void draft_remove(Draft *draft, size_t index) {
    View *view = &draft->view;
    obstacle_clear(&view->obstacles[index]);
    shape_release(view->bodies[index].shape);
    size_t after = --view->count - index;
    memmove(&view->obstacles[index], &view->obstacles[index + 1], after * sizeof(Obstacle));
    memmove(&view->bodies[index], &view->bodies[index + 1], after * sizeof(Body));
}
