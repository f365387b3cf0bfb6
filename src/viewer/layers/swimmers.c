#include "viewer/layers/swimmers.h"

#include "viewer/signs.h"
#include "world/conditions.h"

void sketch_trail(const Sight *sight, Vec3 from, Trail trail, Colour colour) {
    const TrailPoint *point = trail.point(trail.owner, 0), *older = NULL;
    for (size_t age = 0; point; age++, point = older) {
        older = trail.point(trail.owner, age + 1);
        bool leaps = older && point->jumped;
        if (!point->contact && !leaps && older &&
            vec_distance(from, point->position) * gaze_scale(&sight->gaze, from) < 5)
            continue;
        Stroke stroke = {colour_faded(colour, 0.9 - 0.7 * (double)age / TRAIL_KEPT), 2, LINE_SOLID};
        if (point->contact)
            sketch_line(sight_overlay(sight), from, point->position,
                        (Stroke){COLOUR_ALARM, 6, LINE_SOLID});
        else
            sketch_line(sight_sketch(sight), from, point->position, stroke);
        from = leaps ? older->position : point->position;
    }
}

void sketch_footing(const Sight *sight, Vec3 at, double radius, double floor, Colour colour) {
    Vec3 below = at;
    if (sight->gaze.flat)
        return;
    ground_at(sight->world->view, at, &below.z);
    below.z = fmin(below.z, floor);
    Stroke plumb = {colour_faded(colour, 0.4), 1, LINE_SOLID};
    if (below.z > at.z && below.z < at.z + 2 * sight->gaze.distance) {
        sketch_disc(sight_sketch(sight), (Pose){below, {.w = 1}}, 1.3 * radius, 1.3 * radius,
                    0x000000a0u, 0);
        sketch_line(sight_sketch(sight), at, below, plumb);
    } else {
        sketch_line(sight_sketch(sight), at, (Vec3){at.x, at.y, 0}, plumb);
    }
}

void draw_alarm(const Sight *sight, Vec3 at, double radius) {
    Point middle;
    if (!gaze_project(&sight->gaze, at, &middle))
        return;
    double size = clamp(radius * gaze_scale(&sight->gaze, at), 8, 400);
    easel_disc(sight->easel, middle, size + 8, colour_faded(COLOUR_ALARM, 0.22));
    easel_ring(sight->easel, middle, size + 8,
               (Stroke){colour_faded(COLOUR_ALARM, sight_pulse(sight)), 4, LINE_SOLID});
    warning_sign(sight->easel, (Point){middle.x + size + 24, middle.y}, 11, COLOUR_CAUTION,
                 COLOUR_DEEP);
}
