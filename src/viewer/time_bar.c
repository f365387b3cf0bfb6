// A recording's controls, along the bottom.
#include "viewer/signs.h"
#include "viewer/viewer.h"

enum { BUTTON_WIDTH = 52, READOUT_WIDTH = 190 };

static Area track_of(Screen screen) {
    return (Area){BUTTON_WIDTH + 8, screen.height - TIME_BAR_HEIGHT / 2.0 + 2,
                  greater(screen.width - BUTTON_WIDTH - READOUT_WIDTH, 20), 6};
}

double time_bar_position(const Viewer *viewer, Point point) {
    Area track = track_of(window_screen(&viewer->window));
    if (point.x < BUTTON_WIDTH - 8)
        return -1;
    return clamp((point.x - track.x) / track.width, 0, 1) * playback_length(viewer->feed->playback);
}

void time_bar_toggle(Viewer *viewer) {
    Feed *feed = viewer->feed;
    if (feed->playback->paused && feed->now >= playback_length(feed->playback))
        feed->seek(feed, 0, viewer->clock);
    playback_pause(feed->playback, !feed->playback->paused, viewer->clock);
}

static void draw_landmark(Easel *easel, Point at, MomentKind kind) {
    if (kind == MOMENT_COLLISION)
        easel_cross(easel, at, 4, (Stroke){COLOUR_ALARM, 2.5, LINE_SOLID});
    else if (kind == MOMENT_WALL)
        warning_sign(easel, at, 5, COLOUR_CAUTION, COLOUR_DEEP);
    else if (kind == MOMENT_EDIT)
        easel_diamond(easel, at, 4, COLOUR_VIRTUAL);
    else
        easel_box(easel, (Area){at.x - 1.5, at.y - 5, 3, 10}, 1, COLOUR_TEXT);
}

void time_bar_draw(const Sight *sight) {
    Easel *easel = sight->easel;
    const Feed *feed = sight->feed;
    Screen screen = sight->screen;
    Area track = track_of(screen);
    double y = track.y + track.height / 2, length = playback_length(feed->playback);
    double per_second = track.width / greater(length, 1e-9);
    easel_box(easel, (Area){0, screen.height - TIME_BAR_HEIGHT, screen.width, TIME_BAR_HEIGHT}, 0,
              COLOUR_PANEL);
    if (feed->playback->paused)
        easel_triangle(easel, (Point){21, y - 8}, (Point){35, y}, (Point){21, y + 8}, COLOUR_TEXT);
    for (int bar = 0; !feed->playback->paused && bar < 2; bar++)
        easel_box(easel, (Area){20 + 9 * bar, y - 8, 5, 16}, 1, COLOUR_TEXT);
    easel_box(easel, track, 3, COLOUR_RULE);
    easel_box(easel, (Area){track.x, track.y, feed->now * per_second, track.height}, 3,
              COLOUR_REAL);
    for (size_t i = 0; i < feed->landmark_count; i++)
        draw_landmark(easel, (Point){track.x + feed->landmarks[i].time * per_second, y - 14},
                      feed->landmarks[i].kind);
    easel_disc(easel, (Point){track.x + feed->now * per_second, y}, 7, COLOUR_TEXT);
    easel_text(easel, (Point){screen.width - 14, y}, (Type){13, COLOUR_TEXT, ALIGN_RIGHT, false, 0},
               "%.1f of %.1f s   %g×", feed->now, length, feed->playback->speed);
}
