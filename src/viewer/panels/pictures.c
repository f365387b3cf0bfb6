// A camera's or an imaging sonar's real, ghost and fused pictures. What the robot gets is largest.
#include "viewer/panels/rows.h"

#include <stdio.h>

enum { WIDTH = PANEL_WIDTH - 24, GAP = 4, TALLEST = 190 };
static const double OLD = 2; // seconds

typedef struct {
    GLuint textures[PICTURE_STAGES];
    uint64_t changes;
} Frames;

// Gives the number of pictures, and their stages.
static size_t list_stages(const Showcase *showcase, size_t stages[PICTURE_STAGES]) {
    size_t count = 0;
    for (size_t i = 0; i < PICTURE_STAGES; i++)
        if (showcase->pictures[i].pixels)
            stages[count++] = i;
    return count;
}

static double height_of(const Picture *picture) {
    return lesser(TALLEST, WIDTH * (double)picture->height / (double)picture->width);
}

static double height(const Sight *sight) {
    const Showcase *showcase = &sight->feed->showcase;
    size_t stages[PICTURE_STAGES], count = list_stages(showcase, stages);
    if (count == 0)
        return showcase->sensor[0] && !sight->feed->playback ? ROW_HEIGHT : 0;
    double large = height_of(&showcase->pictures[stages[count - 1]]);
    return large + (count > 1 ? large / 2 + GAP : 0) + GAP;
}

static void draw_picture(const Sight *sight, Area room, const Frames *frames, size_t stage) {
    static const char *const names[] = {"real", "ghost", "fused"};
    static const Colour colours[] = {COLOUR_REAL, COLOUR_VIRTUAL, COLOUR_TEXT};
    const Picture *picture = &sight->feed->showcase.pictures[stage];
    double scale =
        lesser(room.width / (double)picture->width, room.height / (double)picture->height);
    Area area = {0, room.y, scale * (double)picture->width, scale * (double)picture->height};
    area.x = room.x + (room.width - area.width) / 2;
    easel_picture(sight->easel, area, frames->textures[stage]);
    easel_box(sight->easel, (Area){area.x + 3, area.y + 3, 42, 16}, 4,
              colour_faded(COLOUR_DEEP, 0.8));
    easel_text(sight->easel, (Point){area.x + 24, area.y + 11},
               (Type){11, colours[stage], ALIGN_CENTRE, false, 0}, "%s", names[stage]);
}

static void draw(const Sight *sight, Area area, void *state) {
    Frames *frames = state;
    const Showcase *showcase = &sight->feed->showcase;
    size_t stages[PICTURE_STAGES], count = list_stages(showcase, stages);
    double age = sight->feed->now - showcase->changed;
    bool old = count > 0 && age > OLD && !sight->feed->playback;
    char headline[2 * NAME_SIZE];
    snprintf(headline, sizeof headline, old ? "%s, %.0f s old" : "%s", showcase->sensor, age);
    row_headline(sight, area, old ? COLOUR_CAUTION : COLOUR_DIM, headline);
    if (count == 0) {
        row_write(sight, &area, "none until its driver asks for one", COLOUR_DIM, "%s", "");
        return;
    }
    for (size_t i = 0; frames->changes != showcase->changes && i < count; i++)
        easel_load(&frames->textures[stages[i]], &showcase->pictures[stages[i]]);
    frames->changes = showcase->changes;
    double large = height_of(&showcase->pictures[stages[count - 1]]);
    draw_picture(sight, (Area){area.x, area.y, WIDTH, large}, frames, stages[count - 1]);
    for (size_t i = 0; i + 1 < count; i++)
        draw_picture(sight,
                     (Area){area.x + (double)i * (WIDTH + GAP) / 2, area.y + large + GAP,
                            (WIDTH - GAP) / 2.0, large / 2},
                     frames, stages[i]);
}

PANEL(pictures, .order = 15, .state_size = sizeof(Frames), .title = "Pictures", .height = height,
      .draw = draw)
