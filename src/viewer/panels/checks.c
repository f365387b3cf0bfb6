// What the scene's checks make of the trial so far.
#include "viewer/panels/rows.h"

#include <inttypes.h>

static double height(const Sight *sight) {
    const Standing *standing = sight->robot ? &sight->robot->standing : NULL;
    // A live world does not judge its vehicles.
    if (!standing || sight->robot->samples == 0 ||
        (!sight->feed->playback && sight_is_vehicle(sight, sight->robot)))
        return 0;
    return ROW_HEIGHT * (double)(standing->count ? standing->count + (standing->doubt[0] != 0) : 2);
}

static void write_check(const Sight *sight, Area *area, const char *sign, Colour colour,
                        const char *text) {
    double middle = area->y + ROW_HEIGHT / 2.0;
    easel_text(sight->easel, (Point){area->x, middle}, (Type){.size = 12, colour, .bold = true},
               "%s", sign);
    easel_text(sight->easel, (Point){area->x + 17, middle},
               (Type){.size = 12, COLOUR_TEXT, .room = area->width - 12}, "%s", text);
    area->y += ROW_HEIGHT;
}

static void write_figures(const Sight *sight, Area area, const Standing *standing) {
    row_headline(sight, area, COLOUR_DIM,
                 sight->world->scene->checks.any ? "the checks are for another"
                                                 : "the scene has no checks");
    row_write(sight, &area, "collisions", standing->collisions ? COLOUR_CAUTION : COLOUR_TEXT,
              "%" PRIu64, standing->collisions);
    row_write(sight, &area, "least clearance", COLOUR_TEXT,
              isfinite(standing->least_clearance) ? "%.2f m" : "–", standing->least_clearance);
}

static void draw(const Sight *sight, Area area, void *state) {
    (void)state;
    static const char *const signs[] = {"○", "✓", "✗"};
    static const char *const words[] = {"under way", "passing", "FAILING"};
    static const Colour colours[] = {COLOUR_DIM, COLOUR_GOOD, COLOUR_ALARM};
    const Standing *standing = &sight->robot->standing;
    if (standing->count == 0) {
        write_figures(sight, area, standing);
        return;
    }
    Mark whole = MARK_MET;
    for (size_t i = 0; i < standing->count; i++)
        if (whole != MARK_FAILED && standing->checks[i].mark != MARK_MET)
            whole = standing->checks[i].mark;
    row_headline(sight, area, standing->doubt[0] ? COLOUR_CAUTION : colours[whole],
                 standing->doubt[0] ? "inconclusive so far" : words[whole]);
    for (const CheckStanding *each = standing->checks; each < standing->checks + standing->count;
         each++)
        write_check(sight, &area, signs[each->mark], colours[each->mark], each->text);
    if (standing->doubt[0])
        write_check(sight, &area, "?", COLOUR_CAUTION, standing->doubt);
}

PANEL(checks, .order = 40, .title = "Trial", .height = height, .draw = draw)
