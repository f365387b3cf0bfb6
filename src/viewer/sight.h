// What one frame is drawn from, and the two ways to add to it. A layer draws in the world, and a
// panel in the column at the side. Each is a file of its own, which registers itself:
//
//     LAYER(ice, .order = 15, .solids = add_ice)
//     PANEL(camera, .order = 25, .title = "Camera", .height = height, .draw = draw)
#ifndef GHOSTPOOL_VIEWER_SIGHT_H
#define GHOSTPOOL_VIEWER_SIGHT_H

#include "viewer/draw/sketch.h"
#include "viewer/draw/solids.h"
#include "viewer/feed/feed.h"
#include "viewer/pilot.h"

// What the person is doing to the obstacles.
typedef struct {
    int hovered, selected; // in the world's view, or -1
    bool dragging;
    Pose wanted; // where the selected one is being dragged to
} Grasp;

typedef struct {
    const Feed *feed;
    const Replica *replica;
    World *world;          // the mirror's
    const Activity *robot; // the one that the panels show; NULL if there is none
    const Pilot *pilot;
    Grasp grasp;
    Gaze gaze;
    Screen screen;
    Easel *easel;
    Solids *solids;
    bool labels, wireframe;
    double clock; // the machine's, for things that blink
} Sight;

static inline Sketch sight_sketch(const Sight *sight) {
    return (Sketch){sight->easel, &sight->gaze, false};
}

static inline Sketch sight_overlay(const Sight *sight) {
    return (Sketch){sight->easel, &sight->gaze, true};
}

// Whether it is a virtual vehicle. NULL is not.
static inline bool sight_is_vehicle(const Sight *sight, const Activity *robot) {
    size_t vehicle = 0;
    return robot && shown_fleet_holds(&sight->replica->fleet, robot, &vehicle);
}

// The point at this depth that is under or over the middle of the view.
static inline Vec3 sight_focus(const Sight *sight, double depth) {
    const Gaze *gaze = &sight->gaze;
    Vec3 focus = vec_along(gaze->eye, gaze->ahead, gaze->flat ? 0 : gaze->distance);
    focus.z = depth;
    return focus;
}

// From 0.55 to 1 and back, twice a second.
static inline double sight_pulse(const Sight *sight) {
    return 0.775 + 0.225 * cos(4 * PI * sight->clock);
}

// Every function may be NULL. `state` is `state_size` bytes that start zeroed.
typedef struct {
    int order; // the lowest is drawn first
    size_t state_size;
    void (*solids)(const Sight *sight, void *state); // adds to sight->solids
    void (*glass)(const Sight *sight, void *state);  // after the solids, with OpenGL of its own
    void (*sketch)(const Sight *sight, void *state); // lines and sheets, after the glass
    void (*labels)(const Sight *sight, void *state); // over all of those
    void (*clear)(void *state);
} Layer;

typedef struct {
    int order; // the lowest is at the top
    size_t state_size;
    const char *title;
    double (*height)(const Sight *sight); // of its contents; 0 to leave it out
    void (*draw)(const Sight *sight, Area area, void *state);
    void (*clear)(void *state);
} Panel;

void layer_register(const Layer *layer);
void panel_register(const Panel *panel);

#define LAYER(name, ...)                                                                           \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static const Layer layer = {__VA_ARGS__};                                                  \
        layer_register(&layer);                                                                    \
    }
#define PANEL(name, ...)                                                                           \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static const Panel panel = {__VA_ARGS__};                                                  \
        panel_register(&panel);                                                                    \
    }

enum { PANEL_WIDTH = 304, PANEL_GAP = 8 };

// Draws every layer, and returns the number of solid triangles.
size_t layers_draw(const Sight *sight);

// Where the panels go within `area`: at the right and, if they overflow, at the left. Returns what
// they leave of it. They are drawn only with `draw`.
Area panels_lay_out(const Sight *sight, Area area, bool draw);

// Frees the layers' and panels' states.
void sight_clear_states(void);

#endif
