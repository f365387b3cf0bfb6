// The virtual things, and what is being done to them.
#include "viewer/sight.h"

#include <stdio.h>

// With more than this many, only the one under the pointer is named.
enum { MOST_NAMED = 24 };

static Pose pose_of(const Sight *sight, size_t index) {
    return obstacle_pose_at(&sight->world->view->obstacles[index], sight->feed->world_time);
}

static void add_obstacles(const Sight *sight, void *state) {
    (void)state;
    static const Form forms[] = {
        [SHAPE_SPHERE] = FORM_SPHERE, [SHAPE_BOX] = FORM_BOX, [SHAPE_CYLINDER] = FORM_CYLINDER};
    const View *view = sight->world->view;
    for (size_t i = 0; i < view->count; i++) {
        const Obstacle *obstacle = &view->obstacles[i];
        Finish finish = {colour_of(obstacle->colour), true};
        if (obstacle->shape < SHAPE_MESH)
            solids_add_form(sight->solids, forms[obstacle->shape], pose_of(sight, i),
                            obstacle->size, finish);
        else
            solids_add_shape(sight->solids, view->bodies[i].shape, pose_of(sight, i), finish);
    }
}

static void sketch_way(const Sight *sight, const Obstacle *obstacle) {
    const Waypoints *way = &obstacle->waypoints;
    Vec3 start = obstacle->pose.position, from = start;
    for (size_t i = 0; way->count > 0 && i < way->count + (way->repeat == REPEAT_LOOP); i++) {
        Vec3 to = i < way->count ? vec_add(start, way->offsets[i]) : start;
        sketch_line(sight_sketch(sight), from, to,
                    (Stroke){colour_faded(COLOUR_VIRTUAL, 0.6), 1.5, LINE_DOTTED});
        from = to;
    }
}

static void sketch_grasp(const Sight *sight, void *state) {
    (void)state;
    const View *view = sight->world->view;
    Grasp grasp = sight->grasp;
    for (size_t i = 0; i < view->count; i++)
        if (view->count <= MOST_NAMED || (int)i == grasp.selected)
            sketch_way(sight, &view->obstacles[i]);
    if (grasp.hovered >= 0 && grasp.hovered != grasp.selected)
        sketch_box(sight_sketch(sight), pose_of(sight, (size_t)grasp.hovered),
                   view->bodies[grasp.hovered].shape->bounds,
                   (Stroke){colour_faded(COLOUR_TEXT, 0.45), 1, LINE_SOLID});
    if (grasp.selected < 0)
        return;
    Pose pose = grasp.dragging ? grasp.wanted : pose_of(sight, (size_t)grasp.selected);
    Bounds own = view->bodies[grasp.selected].shape->bounds;
    sketch_box(sight_overlay(sight), pose, own,
               (Stroke){colour_faded(COLOUR_TEXT, 0.3), 1, LINE_SOLID});
    sketch_box(sight_sketch(sight), pose, own, (Stroke){COLOUR_TEXT, 2, LINE_SOLID});
    sketch_line(sight_sketch(sight), pose.position, (Vec3){pose.position.x, pose.position.y, 0},
                (Stroke){COLOUR_TEXT, 1.5, LINE_DOTTED});
}

static void name_obstacles(const Sight *sight, void *state) {
    (void)state;
    const View *view = sight->world->view;
    Grasp grasp = sight->grasp;
    for (size_t i = 0; i < view->count; i++) {
        bool selected = (int)i == grasp.selected;
        if (!selected && (int)i != grasp.hovered && !(sight->labels && view->count <= MOST_NAMED))
            continue;
        Pose pose = selected && grasp.dragging ? grasp.wanted : pose_of(sight, i);
        Bounds own = view->bodies[i].shape->bounds;
        Vec3 top = pose_apply(pose, bounds_centre(own));
        Vec3 up = vec_abs(quat_rotate(quat_inverse(pose.attitude), (Vec3){0, 0, 1}));
        top.z -= vec_dot(up, bounds_size(own)) / 2;
        Vec3 written = frame_convert(sight->world->scene->frame, pose.position);
        char text[2 * NAME_SIZE];
        snprintf(text, sizeof text, selected ? "%s  %.2f, %.2f, %.2f" : "%s",
                 view->obstacles[i].name, written.x, written.y, written.z);
        sketch_label(sight_overlay(sight), top, selected ? COLOUR_TEXT : COLOUR_VIRTUAL, text);
    }
}

LAYER(obstacles, .order = 30, .solids = add_obstacles, .sketch = sketch_grasp,
      .labels = name_obstacles)
