// Where a linked world's waters end, and whose lie beyond.
#include "viewer/sight.h"

#include <stdio.h>

// The point of the border, on the surface, that is `along` metres from the middle of the view.
static Vec3 point_on(const Sight *sight, const ReplicaBorder *border, double along) {
    Vec3 focus = sight_focus(sight, 0);
    return border->runs_east ? (Vec3){border->at, focus.y + along, 0}
                             : (Vec3){focus.x + along, border->at, 0};
}

static void sketch_borders(const Sight *sight, void *state) {
    (void)state;
    double reach = 4 * sight->gaze.distance;
    for (size_t i = 0; i < sight->replica->border_count; i++) {
        const ReplicaBorder *border = &sight->replica->borders[i];
        sketch_line(sight_overlay(sight), point_on(sight, border, -reach),
                    point_on(sight, border, reach), (Stroke){COLOUR_BORDER, 2.5, LINE_DASHED});
    }
}

static void name_borders(const Sight *sight, void *state) {
    (void)state;
    for (size_t i = 0; sight->labels && i < sight->replica->border_count; i++) {
        const ReplicaBorder *border = &sight->replica->borders[i];
        char text[2 * NAME_SIZE];
        snprintf(text, sizeof text, "border with %s", border->neighbour);
        sketch_label(sight_overlay(sight), point_on(sight, border, 0), COLOUR_TEXT, text);
    }
}

LAYER(borders, .order = 34, .sketch = sketch_borders, .labels = name_borders)
