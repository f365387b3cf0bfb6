// Arrows for the current at the chosen robot's depth, without the waves' own motion.
#include "viewer/draw/tiles.h"
#include "viewer/sight.h"
#include "world/conditions.h"

enum { HALF = 6, SIDE = 2 * HALF + 1 };

// In m/s. An arrow for this or less is never as long as the others' room allows.
static const double SLACK = 0.06, STILL = 0.003;

static void sketch_arrow(const Sight *sight, Vec3 at, Vec3 way, double strength) {
    Stroke stroke = {colour_faded(0x9fe8dcffu, strength), 1.5, LINE_SOLID};
    Vec3 tip = vec_along(at, way, 0.5), aside = {-way.y, way.x, 0};
    sketch_line(sight_sketch(sight), vec_along(at, way, -0.5), tip, stroke);
    for (int side = -1; side <= 1; side += 2)
        sketch_line(sight_sketch(sight), tip,
                    vec_along(vec_along(tip, way, -0.3), aside, 0.16 * side), stroke);
}

static void sketch_currents(const Sight *sight, void *state) {
    (void)state;
    const World *world = sight->world;
    double depth =
        sight->robot && sight->robot->placed ? greater(sight->robot->pose.position.z, 0) : 0;
    double pitch = round_step(sight->gaze.distance / 4.5), time = sight->feed->world_time;
    double fastest = SLACK;
    Vec3 focus = sight_focus(sight, depth), places[SIDE * SIDE], drifts[SIDE * SIDE];
    size_t count = 0;
    for (int x = -HALF; x <= HALF; x++)
        for (int y = -HALF; y <= HALF; y++) {
            Vec3 at = {(round(focus.x / pitch) + x) * pitch, (round(focus.y / pitch) + y) * pitch,
                       depth};
            double bed = NAN;
            drifts[count] = sea_drift(world->sea, places[count] = at, time);
            if (vec_length(drifts[count]) < STILL)
                continue;
            ground_at(world->view, at, &bed);
            if (bed < depth || sea_gap(world->sea, FIELD_NORTHWARD, at, time) != GAP_NONE)
                continue;
            fastest = greater(fastest, vec_length(drifts[count++]));
        }
    for (size_t i = 0; i < count; i++)
        sketch_arrow(sight, places[i], vec_scale(drifts[i], 0.45 * pitch / fastest),
                     0.6 * clamp(2 - 2 * vec_distance(places[i], focus) / (HALF * pitch), 0, 1));
}

LAYER(currents, .order = 25, .sketch = sketch_currents)
