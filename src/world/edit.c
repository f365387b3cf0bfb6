#include "world/edit.h"

#include "base/memory.h"
#include "base/text.h"
#include "world/fleet.h"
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

bool draft_add(Draft *draft, const Obstacle *obstacle, Error *error) {
    if (view_find(&draft->view, obstacle->name) >= 0)
        return FAIL(error, ERROR_INPUT, "there is already an obstacle '%s'; move or remove it",
                    obstacle->name);
    if (draft->view.count >= MOST_OBSTACLES)
        return FAIL(error, ERROR_INPUT, "the world has %d obstacles, which is the limit",
                    MOST_OBSTACLES);
    // A linked world's edits are all made again at each revision, which must not reload its meshes.
    const View *shown = draft->world->view;
    int old = view_find(shown, obstacle->name);
    Shape *shape = old >= 0 && same_shape(&shown->obstacles[old], obstacle)
                       ? shape_retain(shown->bodies[old].shape)
                       : load_shape(draft->world->scene, obstacle, error);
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

static bool stays_put(const World *world, uint32_t id, Pose pose) {
    const Obstacle *before = view_obstacle(world->view, id);
    if (!before)
        return false;
    Pose was = obstacle_pose_at(before, world_time(world));
    return vec_distance(was.position, pose.position) == 0 &&
           fabs(quat_multiply(quat_inverse(was.attitude), pose.attitude).w) > 1 - 1e-14;
}

static bool keeps_away(const char *name, Body body, const char *robot, Vec3 position, double radius,
                       Error *error) {
    Vec3 own = pose_unapply(body.pose, position);
    double reach = radius + SAFE_EDIT_GAP;
    double distance = shape_distance(body.shape, (Segment){own, own}, reach);
    return distance >= reach ||
           FAIL(error, ERROR_LINK,
                "'%s' would land %.2f m from the live robot '%s'; keep %.1f m away, or force it "
                "with --force",
                name, greater(0, distance - radius), robot, SAFE_EDIT_GAP);
}

// The world's own real robots, and then those of the worlds that it is linked to.
static bool keeps_from_robots(const World *world, const char *name, Body body, Error *error) {
    for (size_t i = 0; i < world->ghost_count; i++) {
        const Ghost *ghost = world->ghosts[i];
        if (ghost->placed && !keeps_away(name, body, ghost->spec.name, ghost->pose.position,
                                         ghost->spec.radius, error))
            return false;
    }
    const Fleet *fleet = world->fleet;
    for (size_t i = 0; fleet->linked && i < fleet->count; i++) {
        const Vehicle *other = &fleet->vehicles[i];
        const Group *group = other->squad->group;
        if (group->real && other->away == AWAY_SEEN &&
            !keeps_away(name, body, other->name, fleet->states[i].pose.position,
                        group->spec->radius, error))
            return false;
    }
    return true;
}

bool draft_is_safe(const Draft *draft, double time, Error *error) {
    for (size_t i = 0; i < draft->view.count; i++) {
        const Obstacle *obstacle = &draft->view.obstacles[i];
        Body body = draft->view.bodies[i];
        body.pose = obstacle_pose_at(obstacle, time);
        if (!stays_put(draft->world, body.id, body.pose) &&
            !keeps_from_robots(draft->world, obstacle->name, body, error))
            return false;
    }
    return true;
}
