// The virtual vehicles: their hulls, trails, names and collisions.
#include "viewer/layers/swimmers.h"
#include "world/fleet.h"

#include <stdio.h>

// In a crowd, only the chosen one and a few that are in trouble get more than a hull.
enum { CROWD = 24, MOST_NAMED_OF_A_GROUP = 4 };
// A hull whose radius is fewer pixels than this gets no trim, and out of a crowd an arrowhead.
static const double SMALL = 6;

static const Colour HULL = 0xf7d154ffu, TRIM = 0x3a4652ffu, DIVERGED = 0x66727effu;
static const Quat LYING = {0.70710678118654752, 0, 0.70710678118654752, 0};

typedef struct {
    const ShownFleet *fleet;
    size_t index;
} Member;

typedef struct {
    size_t count;
    size_t vehicles[CROWD + 1];
} Few;

static bool is_touching(const Sight *sight, const ShownVehicle *own) {
    return sight->feed->now < own->touched_until;
}

static bool is_small(const Sight *sight, const ShownVehicle *own, const ShownGroup *group) {
    return group->radius * gaze_scale(&sight->gaze, own->pose.position) < SMALL;
}

static void add_part(const Sight *sight, Pose hull, Form form, Vec3 at, Vec3 size, Finish finish) {
    Pose part = {at, form == FORM_CYLINDER ? LYING : (Quat){.w = 1}};
    solids_add_form(sight->solids, form, pose_compose(hull, part), size, finish);
}

// A dark mark on its bow shows which way it faces, and which way is up.
static void add_hull(const Sight *sight, size_t index) {
    const ShownVehicle *own = &sight->replica->fleet.vehicles[index];
    const ShownGroup *group = &sight->replica->fleet.groups[own->group];
    const Crowd *crowd = sight->world->fleet->crowd;
    Pose hull = {pose_apply(own->pose, group->centre), own->pose.attitude};
    Vec3 size = group->size;
    bool small = is_small(sight, own, group);
    Finish finish = {own->diverged             ? DIVERGED
                     : is_touching(sight, own) ? COLOUR_ALARM
                                               : HULL,
                     true};
    if (group->shape == HULL_MESH && crowd && index < crowd->count) {
        solids_add_shape(sight->solids, crowd->bodies[index].shape, hull, finish);
    } else if (group->shape == HULL_CAPSULE && !small) {
        double barrel = greater(size.x - size.y, 1e-3);
        add_part(sight, hull, FORM_CYLINDER, (Vec3){0}, (Vec3){size.y, size.y, barrel}, finish);
        for (int end = -1; end <= 1; end += 2)
            add_part(sight, hull, FORM_SPHERE, (Vec3){end * barrel / 2, 0, 0},
                     (Vec3){size.y, size.y, size.y}, finish);
    } else {
        solids_add_form(sight->solids, group->shape == HULL_BOX ? FORM_BOX : FORM_SPHERE, hull,
                        size, finish);
    }
    double ahead = group->shape == HULL_SPHERE ? 0.22 : 0.33;
    if (!small && group->shape != HULL_MESH)
        add_part(sight, hull, FORM_BOX, (Vec3){ahead * size.x, 0, -0.4 * size.z},
                 (Vec3){0.22 * size.x, 0.3 * size.y, 0.3 * size.z}, (Finish){TRIM, false});
}

static void add_vehicles(const Sight *sight, void *state) {
    const ShownFleet *fleet = &sight->replica->fleet;
    Few *few = state;
    size_t chosen = 0;
    few->count = 0;
    if (sight->robot && shown_fleet_holds(fleet, sight->robot, &chosen) &&
        fleet->vehicles[chosen].placed)
        few->vehicles[few->count++] = chosen;
    else
        chosen = SIZE_MAX;
    for (size_t i = 0; i < fleet->count; i++) {
        const ShownVehicle *own = &fleet->vehicles[i];
        if (!own->placed)
            continue;
        add_hull(sight, i);
        if (i != chosen && few->count <= CROWD &&
            (fleet->count <= CROWD || own->diverged || is_touching(sight, own)))
            few->vehicles[few->count++] = i;
    }
}

static const TrailPoint *trail_point(const void *owner, size_t age) {
    const Member *member = owner;
    return shown_fleet_trail(member->fleet, member->index, age);
}

static void sketch_vehicles(const Sight *sight, void *state) {
    const ShownFleet *fleet = &sight->replica->fleet;
    const Few *few = state;
    const Fleet *known = sight->world->fleet;
    for (size_t i = 0; i < few->count; i++) {
        size_t index = few->vehicles[i];
        const ShownVehicle *own = &fleet->vehicles[index];
        bool penned = index < known->count && known->vehicles[index].penned;
        sketch_footing(sight, own->pose.position, fleet->groups[own->group].radius,
                       penned ? sight->world->pool->bounds.high.z : INFINITY, HULL);
        sketch_trail(sight, own->pose.position, (Trail){trail_point, &(Member){fleet, index}},
                     colour_faded(HULL, 0.7));
    }
}

static void draw_arrowhead(const Sight *sight, const ShownVehicle *own) {
    Point at, bow;
    if (!gaze_project(&sight->gaze, own->pose.position, &at))
        return;
    gaze_project(&sight->gaze, pose_apply(own->pose, (Vec3){0.1, 0, 0}), &bow);
    double angle = atan2(bow.y - at.y, bow.x - at.x);
    for (int layer = 0; layer < 2; layer++) {
        double size = layer ? 7 : 10;
        easel_triangle(sight->easel, (Point){at.x + size * cos(angle), at.y + size * sin(angle)},
                       (Point){at.x + size * cos(angle + 2.5), at.y + size * sin(angle + 2.5)},
                       (Point){at.x + size * cos(angle - 2.5), at.y + size * sin(angle - 2.5)},
                       !layer          ? COLOUR_DEEP
                       : own->diverged ? DIVERGED
                                       : HULL);
    }
}

static void name_vehicles(const Sight *sight, void *state) {
    const ShownFleet *fleet = &sight->replica->fleet;
    const Few *few = state;
    size_t chosen = SIZE_MAX;
    if (sight->robot && !shown_fleet_holds(fleet, sight->robot, &chosen))
        chosen = SIZE_MAX;
    for (size_t i = few->count; i-- > 0;) {
        size_t index = few->vehicles[i];
        const ShownVehicle *own = &fleet->vehicles[index];
        const ShownGroup *group = &fleet->groups[own->group];
        bool small = is_small(sight, own, group),
             troubled = is_touching(sight, own) || own->diverged;
        if (small)
            draw_arrowhead(sight, own);
        if (troubled)
            draw_alarm(sight, own->pose.position, group->radius);
        // The names of a far shoal would cover each other, so its first stands for it.
        bool hushed = small && group->count > MOST_NAMED_OF_A_GROUP && index != group->first;
        if (!sight->labels || (hushed && !troubled && index != chosen))
            continue;
        char name[NAME_SIZE], text[2 * NAME_SIZE];
        shown_fleet_name(fleet, index, name);
        snprintf(text, sizeof text, "%s%s", name,
                 own->diverged ? " (diverged)"
                 : own->driven ? " (driven)"
                               : "");
        double above = greater(group->radius, 8 / gaze_scale(&sight->gaze, own->pose.position));
        sketch_label(sight_overlay(sight), vec_along(own->pose.position, sight->gaze.up, above),
                     index == chosen ? COLOUR_TEXT : HULL, text);
    }
}

LAYER(vehicles, .order = 45, .state_size = sizeof(Few), .solids = add_vehicles,
      .sketch = sketch_vehicles, .labels = name_vehicles)
