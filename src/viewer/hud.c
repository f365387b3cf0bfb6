// What is written round the world: the top bar, alarms, notices, the legend and the compass.
#include "base/memory.h"
#include "viewer/draw/tiles.h"
#include "viewer/signs.h"
#include "viewer/viewer.h"

#include <stdio.h>
#include <string.h>

enum { BUTTON_WIDTH = 72, MOST_BANNERS = 4, EVENTS_SHOWN = 4 };

static const double NOTICE_LASTS = 6, EVENT_LASTS = 10;

// In a narrow window they are off its edge.
static Area button_area(Screen screen, int button) {
    if (screen.width < 520)
        return (Area){.x = screen.width + 8, .width = BUTTON_WIDTH};
    return (Area){screen.width - 8 - (VIEW_MODES + 1 - button) * BUTTON_WIDTH, 6, BUTTON_WIDTH - 4,
                  BAR_HEIGHT - 12};
}

int hud_button_at(Screen screen, Point point) {
    for (int button = 0; button <= VIEW_MODES; button++)
        if (area_holds(button_area(screen, button), point))
            return button;
    return -1;
}

static void draw_bar(const Viewer *viewer, const Sight *sight) {
    static const char *const names[] = {"1 Orbit", "2 Fly", "3 Follow", "4 Plan", "? Keys"};
    Easel *easel = sight->easel;
    double middle = BAR_HEIGHT / 2.0, room = greater(button_area(sight->screen, 0).x - 28, 30);
    easel_box(easel, (Area){0, 0, sight->screen.width, BAR_HEIGHT}, 0, COLOUR_PANEL);
    double taken = easel_text(easel, (Point){14, middle},
                              (Type){.size = 14, COLOUR_TEXT, .bold = true, .room = room}, "%s",
                              sight->world->scene->name) +
                   16;
    if (room - taken > 60)
        easel_text(easel, (Point){14 + taken, middle},
                   (Type){.size = 12, COLOUR_DIM, .room = room - taken},
                   sight->feed->playback ? "%s" : "%s  ·  %.1f s%s", sight->feed->origin,
                   sight->feed->world_time, sight->replica->paused ? "  ·  paused" : "");
    for (int button = 0; button <= VIEW_MODES; button++) {
        Area area = button_area(sight->screen, button);
        bool on = button == (int)viewer->viewpoint.mode;
        easel_box(easel, area, 5, on ? COLOUR_REAL : COLOUR_RULE);
        easel_text(easel, (Point){area.x + area.width / 2, middle},
                   (Type){12, on ? COLOUR_DEEP : COLOUR_TEXT, ALIGN_CENTRE, false, 0}, "%s",
                   names[button]);
    }
}

typedef struct {
    const Sight *sight;
    Area stage;
    size_t count;
} Banners;

static void raise_banner(Banners *banners, Colour colour, const char *subject, const char *text) {
    Easel *easel = banners->sight->easel;
    Area stage = banners->stage;
    if (banners->count == MOST_BANNERS)
        return;
    bool calm = colour == COLOUR_RULE;
    Colour ink = colour == COLOUR_CAUTION ? COLOUR_DEEP : 0xffffffffu;
    char line[512];
    snprintf(line, sizeof line, "%s%s%s", subject, subject[0] ? ": " : "", text);
    Type type = {15, ink, ALIGN_LEFT, !calm, greater(stage.width - 90, 40)};
    double indent = calm ? 16 : 42;
    double width = lesser(easel_measure(easel, type, line), type.room) + indent + 16;
    Area area = {stage.x + (stage.width - width) / 2, stage.y + 10 + 38 * (double)banners->count++,
                 width, 32};
    easel_box(easel, area, 7, colour);
    if (!calm)
        warning_sign(easel, (Point){area.x + 22, area.y + 16}, 9, ink, colour);
    easel_text(easel, (Point){area.x + indent, area.y + 16}, type, "%s", line);
}

static void raise_collision(Banners *banners, const char *name) {
    const Replica *replica = banners->sight->replica;
    char text[2 * NAME_SIZE] = "COLLISION";
    uint64_t kept = replica->event_count < REPLICA_EVENTS ? replica->event_count : REPLICA_EVENTS;
    for (uint64_t age = kept; age > 0; age--) {
        const ReplicaEvent *event = &replica->events[(replica->event_count - age) % REPLICA_EVENTS];
        if (strcmp(event->kind, "collision") == 0 && strcmp(event->subject, name) == 0)
            snprintf(text, sizeof text, "COLLISION%s%s", event->detail[0] ? " with " : "",
                     event->detail);
    }
    raise_banner(banners, 0xc8321cffu, name, text);
}

// The real dangers come first.
static void draw_banners(const Sight *sight, Area stage) {
    const Feed *feed = sight->feed;
    const Replica *replica = sight->replica;
    Banners banners = {sight, stage, 0};
    if (feed->trouble[0]) {
        raise_banner(&banners, feed->has_ended ? COLOUR_RULE : COLOUR_CAUTION, "", feed->trouble);
        return;
    }
    if (!feed->current)
        raise_banner(&banners, COLOUR_RULE, "", "Waiting for the world…");
    for (size_t i = 0; i < replica->robot_count; i++)
        if (feed->now < replica->robots[i]->warned_until)
            raise_banner(&banners, 0xc8321cffu, replica->robots[i]->spec.name,
                         "REAL WALL or floor");
    for (size_t i = 0; i < replica->robot_count; i++)
        if (feed->now < replica->robots[i]->touched_until &&
            !sight_is_vehicle(sight, replica->robots[i]))
            raise_collision(&banners, replica->robots[i]->spec.name);
    const Activity *robot = sight->robot;
    size_t vehicle = 0;
    // A fleet's bumps must not bury a real robot's, so only the chosen vehicle's get a banner.
    if (robot && shown_fleet_holds(&replica->fleet, robot, &vehicle) &&
        feed->now < replica->fleet.vehicles[vehicle].touched_until)
        raise_collision(&banners, robot->spec.name);
    if (!robot || robot->departed || robot->samples == 0)
        return;
    char text[96];
    snprintf(text, sizeof text, "readings are stale (%s)", STALE_CAUSE_NAMES[robot->stale]);
    if (robot->fusion_off)
        raise_banner(&banners, COLOUR_CAUTION, robot->spec.name, "fusion is OFF");
    else if (robot->stale != STALE_NOT && robot->health.stale > 0.2)
        raise_banner(&banners, COLOUR_CAUTION, robot->spec.name, text);
}

static void draw_legend(const Sight *sight, Point corner) {
    static const char *const names[] = {"real reading", "virtual reading", "stale reading"};
    Easel *easel = sight->easel;
    Type type = {.size = 11, COLOUR_TEXT};
    Point at = {corner.x + 12, corner.y - 14};
    easel_box(easel, (Area){corner.x, corner.y - 28, 614, 28}, 7, COLOUR_PANEL);
    for (Source source = SOURCE_REAL; source <= SOURCE_STALE; source++) {
        easel_line(easel, at, (Point){at.x + 28, at.y}, source_stroke(source, 2));
        source_mark(easel, (Point){at.x + 30, at.y}, 3.6, source, 1);
        at.x += 42 + easel_text(easel, (Point){at.x + 42, at.y}, type, "%s", names[source]) + 16;
    }
    easel_box(easel, (Area){at.x, at.y - 7, 16, 14}, 2, 0x3b85b0ffu);
    at.x += 22 + easel_text(easel, (Point){at.x + 22, at.y}, type, "real pool") + 16;
    easel_box(easel, (Area){at.x, at.y - 7, 16, 14}, 2, COLOUR_VIRTUAL);
    for (int stripe = 0; stripe < 3; stripe++)
        easel_line(easel, (Point){at.x + greater(0, 7 * stripe - 5), at.y + lesser(7, 7 * stripe)},
                   (Point){at.x + lesser(16, 7 + 8 * stripe), at.y + greater(-7, 7 * stripe - 14)},
                   (Stroke){0x8a5c0affu, 2, LINE_SOLID});
    easel_text(easel, (Point){at.x + 22, at.y}, type, "virtual thing");
}

// North, and a length that is true at the middle of the view.
static void draw_compass(const Sight *sight, Point centre) {
    const Gaze *gaze = &sight->gaze;
    Easel *easel = sight->easel;
    Vec3 level = vec_cross(gaze->right, (Vec3){0, 0, 1});
    Point north = {gaze->right.x, -level.x};
    easel_disc(easel, centre, 22, COLOUR_PANEL);
    easel_triangle(
        easel, (Point){centre.x + 20 * north.x, centre.y + 20 * north.y},
        (Point){centre.x + 10 * north.x - 5 * north.y, centre.y + 10 * north.y + 5 * north.x},
        (Point){centre.x + 10 * north.x + 5 * north.y, centre.y + 10 * north.y - 5 * north.x},
        COLOUR_TEXT);
    easel_text(easel, centre, (Type){11, COLOUR_TEXT, ALIGN_CENTRE, true, 0}, "N");
    double scale = gaze->flat ? gaze->focal : gaze->focal / gaze->distance;
    double metres = round_step(110 / scale);
    Point right = {centre.x - 32, centre.y + 12}, left = {right.x - metres * scale, right.y};
    Stroke stroke = {COLOUR_DIM, 1.5, LINE_SOLID};
    easel_box(easel, (Area){left.x - 8, left.y - 20, right.x - left.x + 16, 27}, 7, COLOUR_PANEL);
    easel_line(easel, left, right, stroke);
    easel_line(easel, left, (Point){left.x, left.y - 5}, stroke);
    easel_line(easel, right, (Point){right.x, right.y - 5}, stroke);
    easel_text(easel, (Point){(left.x + right.x) / 2, left.y - 11},
               (Type){11, COLOUR_DIM, ALIGN_CENTRE, false, 0}, "%g m", metres);
}

static void draw_events(const Sight *sight, Point at) {
    const Replica *replica = sight->replica;
    const ReplicaEvent *later = NULL;
    for (uint64_t age = 1, shown = 0;
         age <= REPLICA_EVENTS && age <= replica->event_count && shown < EVENTS_SHOWN; age++) {
        const ReplicaEvent *event = &replica->events[(replica->event_count - age) % REPLICA_EVENTS];
        double left = EVENT_LASTS - (sight->feed->now - event->at);
        if (left <= 0 || (later && strcmp(later->kind, event->kind) == 0 &&
                          strcmp(later->subject, event->subject) == 0))
            continue;
        easel_text(sight->easel, (Point){at.x, at.y - 17 * (double)shown++},
                   (Type){.size = 11, colour_faded(COLOUR_DIM, left), .room = 420},
                   "%.1f s   %s %s%s%s", event->time, event->kind, event->subject,
                   event->detail[0] ? "  ·  " : "", event->detail);
        later = event;
    }
}

static void draw_notice(const Viewer *viewer, const Sight *sight) {
    Area stage = viewer->stage;
    if (!viewer->notice[0] || viewer->clock > viewer->noticed + NOTICE_LASTS)
        return;
    Type type = {13, COLOUR_DEEP, ALIGN_CENTRE, false, greater(stage.width - 50, 40)};
    double width = lesser(easel_measure(sight->easel, type, viewer->notice), type.room) + 28;
    Point at = {stage.x + stage.width / 2, stage.y + stage.height - 130};
    easel_box(sight->easel, (Area){at.x - width / 2, at.y - 15, width, 30}, 15, COLOUR_TEXT);
    easel_text(sight->easel, at, type, "%s", viewer->notice);
}

void hud_draw(const Viewer *viewer, const Sight *sight) {
    Area stage = viewer->stage;
    double bottom = stage.y + stage.height - PANEL_GAP;
    if (sight->feed->trouble[0] && !sight->feed->has_ended)
        easel_box(sight->easel, stage, 0, colour_faded(COLOUR_DEEP, 0.5));
    draw_bar(viewer, sight);
    draw_banners(sight, stage);
    draw_notice(viewer, sight);
    if (!viewer->options.panels || stage.width < 630)
        return;
    draw_legend(sight, (Point){stage.x + PANEL_GAP, bottom});
    draw_events(sight, (Point){stage.x + PANEL_GAP + 4, bottom - 42});
    draw_compass(sight,
                 (Point){stage.x + stage.width - 32, bottom - (stage.width < 820 ? 58 : 22)});
}
