// The places that a trial must reach.
#include "viewer/sight.h"

#include <stdio.h>

static size_t zones_reached(const Sight *sight) {
    return sight->robot ? sight->robot->standing.zones_reached : 0;
}

static Colour zone_colour(const Sight *sight, size_t index) {
    return colour_faded(COLOUR_GOOD, index == zones_reached(sight) ? 1 : 0.55);
}

static void sketch_zones(const Sight *sight, void *state) {
    (void)state;
    const Checks *checks = &sight->world->scene->checks;
    for (size_t i = 0; i < checks->zone_count; i++) {
        const Zone *zone = &checks->zones[i];
        Stroke stroke = {zone_colour(sight, i), 1.5,
                         i < zones_reached(sight) ? LINE_SOLID : LINE_DOTTED};
        Vec3 half = vec_scale(zone->size, 0.5);
        if (zone->radius == 0)
            sketch_box(sight_sketch(sight), (Pose){zone->centre, {.w = 1}},
                       (Bounds){vec_scale(half, -1), half}, stroke);
        for (int axis = 0; zone->radius > 0 && axis < 3; axis++) {
            Quat turn = quat_from_rpy((Vec3){axis == 1 ? PI / 2 : 0, axis == 2 ? PI / 2 : 0, 0});
            sketch_ellipse(sight_sketch(sight), (Pose){zone->centre, turn}, zone->radius,
                           zone->radius, stroke);
        }
    }
}

static void name_zones(const Sight *sight, void *state) {
    (void)state;
    const Checks *checks = &sight->world->scene->checks;
    for (size_t i = 0; sight->labels && i < checks->zone_count; i++) {
        const Zone *zone = &checks->zones[i];
        char text[2 * NAME_SIZE];
        snprintf(text, sizeof text, "%zu  %s%s", i + 1, zone->name,
                 i < zones_reached(sight) ? " ✓" : "");
        sketch_label(sight_overlay(sight),
                     vec_sub(zone->centre, (Vec3){0, 0, zone->radius + zone->size.z / 2}),
                     COLOUR_GOOD, text);
    }
}

LAYER(zones, .order = 35, .sketch = sketch_zones, .labels = name_zones)
