// The robots: their bodies, hulls, trails, names and alarms.
#include "base/memory.h"
#include "viewer/layers/swimmers.h"

#include <stdio.h>

// In a crowd, only the chosen robot and those in trouble get more than a body.
enum { CROWD = 24 };

static const Colour BODY = 0xf2f6faffu, TRIM = 0x2d7fc1ffu, ABSENT = 0x66727effu;

// In hull radii.
static const struct {
    Vec3 position, size;
    Form form;
    bool lies, trim; // a cylinder that lies along x
} PARTS[] = {
    {{0, 0, 0}, {1.9, 0.8, 0.72}, FORM_SPHERE, false, false},
    {{0.62, 0, -0.03}, {0.72, 0.56, 0.52}, FORM_SPHERE, false, true},
    {{-0.3, 0.56, 0.05}, {0.32, 0.32, 0.72}, FORM_CYLINDER, true, true},
    {{-0.3, -0.56, 0.05}, {0.32, 0.32, 0.72}, FORM_CYLINDER, true, true},
    {{-0.25, 0, 0.05}, {0.36, 1.1, 0.07}, FORM_BOX, false, false},
    {{-0.62, 0, -0.36}, {0.42, 0.06, 0.44}, FORM_BOX, false, true},
};

static bool is_touching(const Sight *sight, const Activity *robot) {
    return sight->feed->now < robot->touched_until && !robot->departed;
}

static bool is_warned(const Sight *sight, const Activity *robot) {
    return sight->feed->now < robot->warned_until && !robot->departed;
}

static bool is_singled_out(const Sight *sight, const Activity *robot) {
    return robot->placed && !sight_is_vehicle(sight, robot) &&
           (sight->replica->robot_count <= CROWD || robot == sight->robot ||
            is_touching(sight, robot) || is_warned(sight, robot));
}

static void add_body(const Sight *sight, Pose pose, double radius, Colour body, Colour trim) {
    size_t parts = radius * gaze_scale(&sight->gaze, pose.position) < 6 ? 1 : COUNT_OF(PARTS);
    for (size_t i = 0; i < parts; i++) {
        Pose part = {vec_scale(PARTS[i].position, radius),
                     PARTS[i].lies ? (Quat){sqrt(0.5), 0, sqrt(0.5), 0} : (Quat){.w = 1}};
        solids_add_form(sight->solids, PARTS[i].form, pose_compose(pose, part),
                        vec_scale(PARTS[i].size, radius),
                        (Finish){PARTS[i].trim ? trim : body, false});
    }
}

// One that the scene has, but nobody has placed.
static bool is_awaited(const Sight *sight, size_t index) {
    const Scene *scene = sight->world->scene;
    if (scene->robot_count > CROWD || sight->feed->playback)
        return false;
    const Activity *robot = replica_find_robot(sight->replica, scene->robots[index].name, index);
    return !robot || !robot->placed;
}

static void add_robots(const Sight *sight, void *state) {
    (void)state;
    for (size_t i = 0; i < sight->replica->robot_count; i++) {
        const Activity *robot = sight->replica->robots[i];
        bool absent = robot->departed && !sight->feed->has_ended;
        Colour body = is_touching(sight, robot) ? COLOUR_ALARM : absent ? ABSENT : BODY;
        if (robot->placed && !sight_is_vehicle(sight, robot))
            add_body(sight, robot->pose, robot->spec.radius, body, absent ? ABSENT : TRIM);
    }
    const Scene *scene = sight->world->scene;
    for (size_t i = 0; i < scene->robot_count; i++)
        if (is_awaited(sight, i))
            add_body(sight, scene->robots[i].start, scene->robots[i].radius, ABSENT, ABSENT);
}

static const TrailPoint *trail_point(const void *owner, size_t age) {
    const Activity *robot = owner;
    return age < robot->trail_count && age < TRAIL_KEPT
               ? &robot->trail[(robot->trail_count - 1 - age) % TRAIL_KEPT]
               : NULL;
}

static void sketch_robots(const Sight *sight, void *state) {
    (void)state;
    for (size_t i = 0; i < sight->replica->robot_count; i++) {
        const Activity *robot = sight->replica->robots[i];
        if (!is_singled_out(sight, robot))
            continue;
        double floor = robot->spec.pool.size.z > 0 ? robot->spec.pool.size.z : INFINITY;
        sketch_footing(sight, robot->pose.position, robot->spec.radius, floor, BODY);
        sketch_trail(sight, robot->pose.position, (Trail){trail_point, robot}, BODY);
        Pose level = {robot->pose.position, {.w = 1}};
        double radius = robot->spec.radius, doubt = radius + 2 * robot->uncertainty.position;
        // Also seen through what hides the body.
        sketch_ellipse(sight_overlay(sight), level, radius, radius,
                       (Stroke){colour_faded(BODY, 0.5), 1, LINE_SOLID});
        if (doubt > radius)
            sketch_ellipse(sight_overlay(sight), level, doubt, doubt,
                           (Stroke){colour_faded(COLOUR_CAUTION, 0.8), 1.5, LINE_DASHED});
    }
}

static void name_robot(const Sight *sight, Pose pose, const RobotSpec *spec, const char *remark,
                       Colour colour) {
    char text[2 * NAME_SIZE];
    snprintf(text, sizeof text, "%s%s", spec->name, remark);
    sketch_label(sight_overlay(sight), vec_along(pose.position, sight->gaze.up, spec->radius),
                 colour, text);
}

static void name_robots(const Sight *sight, void *state) {
    (void)state;
    for (size_t i = 0; i < sight->replica->robot_count; i++) {
        const Activity *robot = sight->replica->robots[i];
        if (!is_singled_out(sight, robot))
            continue;
        if (is_touching(sight, robot) || is_warned(sight, robot))
            draw_alarm(sight, robot->pose.position, robot->spec.radius);
        bool absent = robot->departed && !sight->feed->has_ended;
        if (sight->labels)
            name_robot(sight, robot->pose, &robot->spec, absent ? " (has left)" : "",
                       absent ? COLOUR_DIM : COLOUR_TEXT);
    }
    const Scene *scene = sight->world->scene;
    for (size_t i = 0; sight->labels && i < scene->robot_count; i++)
        if (is_awaited(sight, i))
            name_robot(sight, scene->robots[i].start, &scene->robots[i], " (not here yet)",
                       COLOUR_DIM);
}

LAYER(robots, .order = 50, .solids = add_robots, .sketch = sketch_robots, .labels = name_robots)
