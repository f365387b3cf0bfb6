// The command link: packets on their way, and for a moment what became of each.
#include "viewer/sight.h"

#include <stdio.h>
#include <string.h>

static const double FATE_LASTS = 4; // seconds
enum { MOST_FATES = 12 };

static void sketch_front(const Sight *sight, const ShownFlight *flight, double radius,
                         Stroke stroke) {
    if (radius <= 0 || radius >= flight->range)
        return;
    stroke.colour = colour_faded(stroke.colour, 1 - 0.8 * radius / flight->range);
    sketch_ellipse(sight_sketch(sight), (Pose){flight->origin, {.w = 1}}, radius, radius, stroke);
}

// Sound is a ring between its first and last bits, with a thick piece on the way to its addressee.
static void sketch_flight(const Sight *sight, const ShownFlight *flight) {
    double time = sight->feed->world_time;
    double front = flight->speed * (time - flight->start),
           back = flight->speed * (time - flight->end);
    Vec3 to;
    Point at;
    if (flight->acoustic) {
        sketch_front(sight, flight, front, (Stroke){COLOUR_MESSAGE, 2, LINE_SOLID});
        sketch_front(sight, flight, back,
                     (Stroke){colour_faded(COLOUR_MESSAGE, 0.6), 1, LINE_SOLID});
    }
    if (back <= 0 && gaze_project(&sight->gaze, flight->origin, &at))
        for (int ring = 1; ring <= 2; ring++)
            easel_ring(sight->easel, at, 7 + 6 * ring,
                       (Stroke){colour_faded(COLOUR_MESSAGE, 1.0 / ring), 2, LINE_SOLID});
    if (!feed_locate(sight->feed, flight->addressee, &to))
        return;
    double distance = vec_distance(flight->origin, to), reach = lesser(distance, flight->range);
    if (back >= reach || front <= 0)
        return;
    sketch_line(sight_overlay(sight), flight->origin, to, (Stroke){COLOUR_MESSAGE, 1, LINE_DOTTED});
    sketch_line(sight_overlay(sight), vec_between(flight->origin, to, greater(back, 0) / distance),
                vec_between(flight->origin, to, lesser(front, reach) / distance),
                (Stroke){COLOUR_MESSAGE, 3.5, LINE_SOLID});
}

static void sketch_flights(const Sight *sight, void *state) {
    (void)state;
    for (size_t i = 0; i < sight->replica->post.flight_count; i++)
        sketch_flight(sight, &sight->replica->post.flights[i]);
}

static void draw_fate(const Sight *sight, const ShownFate *fate, const char *subject, size_t row) {
    double strength = clamp(FATE_LASTS - (sight->feed->world_time - fate->time), 0, 1);
    bool failed = post_step_fails(fate->step);
    Colour colour = colour_faded(failed ? COLOUR_CAUTION : COLOUR_GOOD, strength);
    Vec3 from, to, at;
    if (feed_locate(sight->feed, fate->from, &from) && feed_locate(sight->feed, fate->to, &to))
        sketch_line(sight_overlay(sight), from, to,
                    (Stroke){colour_faded(colour, 0.7), 1.5, failed ? LINE_DOTTED : LINE_SOLID});
    if (!sight->labels || !feed_locate(sight->feed, subject, &at))
        return;
    char text[96];
    if (failed)
        snprintf(text, sizeof text, "✗ %s: %s", POST_STEP_NAMES[fate->step], fate->cause);
    else
        snprintf(text, sizeof text, "✓ %s%s", fate->step == POST_FIX ? "fix " : "", fate->content);
    double below = (42 + 20 * (double)row) / gaze_scale(&sight->gaze, at);
    sketch_label(sight_overlay(sight), vec_along(at, sight->gaze.up, -below), colour, text);
}

// Each robot shows its newest two.
static void draw_fates(const Sight *sight, void *state) {
    (void)state;
    const char *subjects[MOST_FATES];
    const ShownFate *fate = NULL;
    for (size_t age = 0, count = 0;
         count < MOST_FATES && (fate = shown_post_fate(&sight->replica->post, age)); age++) {
        if (fate->step == POST_SENT || fabs(sight->feed->world_time - fate->time) > FATE_LASTS)
            continue;
        bool arrives = fate->step == POST_RECEIVED || fate->step == POST_LOST;
        const char *subject = arrives ? fate->to : fate->from;
        size_t row = 0;
        for (size_t i = 0; i < count; i++)
            row += strcmp(subjects[i], subject) == 0;
        if (row < 2)
            draw_fate(sight, fate, subjects[count++] = subject, row);
    }
}

LAYER(messages, .order = 55, .sketch = sketch_flights, .labels = draw_fates)
