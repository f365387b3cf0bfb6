// How the robot's readings are flowing, and the state of each of the bridge's links.
#include "viewer/panels/rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const double QUIET = 2; // seconds

static double height(const Sight *sight) {
    const Health *health = sight->robot ? &sight->robot->health : NULL;
    return health && health->state[0] && !sight_is_vehicle(sight, sight->robot)
               ? (double)(3 + health->link_count) * ROW_HEIGHT
               : 0;
}

static void write_link(const Sight *sight, Area *area, const LinkHealth *link) {
    char drops[40] = "";
    if (link->drops > 0)
        snprintf(drops, sizeof drops, ", %" PRIu64 " dropped", link->drops);
    if (link->silence < QUIET)
        row_write(sight, area, link->role, COLOUR_GOOD, "✓ up%s", drops);
    else if (!link->up)
        row_write(sight, area, link->role, COLOUR_CAUTION, "✗ nobody there%s", drops);
    else if (isfinite(link->silence))
        row_write(sight, area, link->role, COLOUR_CAUTION, "silent for %.0f s%s", link->silence,
                  drops);
    else
        row_write(sight, area, link->role, COLOUR_DIM, "nothing heard yet%s", drops);
}

static void draw(const Sight *sight, Area area, void *state) {
    (void)state;
    const Activity *robot = sight->robot;
    const Health *health = &robot->health;
    bool gone = robot->departed || sight->feed->trouble[0];
    char headline[64];
    snprintf(headline, sizeof headline, "✓ fusing: %s", FUSION_MODE_NAMES[robot->fusion]);
    bool well = !gone && strcmp(health->state, "fusing") == 0;
    if (!well)
        snprintf(headline, sizeof headline, "⚠ %s", gone ? "as last heard" : health->state);
    row_headline(sight, area, well ? COLOUR_GOOD : COLOUR_CAUTION, headline);
    row_write(sight, &area, "samples, readings", COLOUR_TEXT, "%.0f, %.0f a second",
              health->sample_rate, health->reading_rate);
    if (health->worst_latency > 0)
        row_write(sight, &area, "wait: mean, worst", COLOUR_TEXT, "%.1f, %.1f ms",
                  1000 * health->latency, 1000 * health->worst_latency);
    else
        row_write(sight, &area, "wait", COLOUR_DIM, "–");
    row_write(sight, &area, "stale, dropped", health->stale > 0.01 ? COLOUR_CAUTION : COLOUR_TEXT,
              "%.0f %%, %" PRIu64, 100 * health->stale, health->dropped);
    for (size_t i = 0; i < health->link_count; i++)
        write_link(sight, &area, &health->links[i]);
}

PANEL(health, .order = 30, .title = "Links", .height = height, .draw = draw)
