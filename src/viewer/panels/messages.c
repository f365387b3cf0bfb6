// What has become of the packets on the command link.
#include "viewer/panels/rows.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_CAUSES = 3, MOST_FATES = 5 };

// The newest is 0. That a packet was sent is left out, since its arrival or loss says so.
static const ShownFate *ending(const ShownPost *post, size_t number) {
    const ShownFate *fate = NULL;
    for (size_t age = 0; (fate = shown_post_fate(post, age)); age++)
        if (fate->step != POST_SENT && number-- == 0)
            break;
    return fate;
}

static double height(const Sight *sight) {
    const ShownPost *post = &sight->replica->post;
    size_t rows = 0;
    while (rows < MOST_FATES && ending(post, rows))
        rows++;
    rows += post->tally.cause_count < MOST_CAUSES ? post->tally.cause_count : MOST_CAUSES;
    return rows || post->tally.steps[POST_SENT] ? (double)(rows + 1) * ROW_HEIGHT : 0;
}

static void draw(const Sight *sight, Area area, void *state) {
    (void)state;
    const ShownPost *post = &sight->replica->post;
    const uint64_t *steps = post->tally.steps;
    char text[3 * NAME_SIZE];
    snprintf(text, sizeof text, "%zu on the air", post->flight_count);
    row_headline(sight, area, post->flight_count ? COLOUR_MESSAGE : COLOUR_DIM, text);
    row_write(sight, &area, "sent, received, lost", COLOUR_TEXT,
              "%" PRIu64 "  %" PRIu64 "  %" PRIu64, steps[POST_SENT], steps[POST_RECEIVED],
              steps[POST_LOST]);
    for (size_t i = 0; i < post->tally.cause_count && i < MOST_CAUSES; i++) {
        snprintf(text, sizeof text, "failed by %s", post->tally.causes[i].name);
        row_write(sight, &area, text, COLOUR_CAUTION, "%" PRIu64, post->tally.causes[i].count);
    }
    const ShownFate *fate = NULL;
    for (size_t i = 0; i < MOST_FATES && (fate = ending(post, i)); i++) {
        bool failed = post_step_fails(fate->step);
        snprintf(text, sizeof text, "%.1f s  %s → %s", fate->time, fate->from,
                 fate->to[0] ? fate->to : "all");
        row_write(sight, &area, text, failed ? COLOUR_CAUTION : COLOUR_GOOD, "%s %s",
                  failed ? "✗" : "✓", failed ? fate->cause : POST_STEP_NAMES[fate->step]);
    }
}

PANEL(messages, .order = 45, .title = "Messages", .height = height, .draw = draw)
