// The viewer's state, for the files of this folder.
#ifndef GHOSTPOOL_VIEWER_VIEWER_H
#define GHOSTPOOL_VIEWER_VIEWER_H

#include "viewer/editor.h"
#include "viewer/pad.h"
#include "viewer/window.h"

enum { BAR_HEIGHT = 36, TIME_BAR_HEIGHT = 46 };

typedef enum { DRAG_NONE, DRAG_TURN, DRAG_PAN, DRAG_OBSTACLE, DRAG_TIME } Drag;

typedef struct {
    Options options;
    Window window;
    Easel *easel;
    Solids *solids;
    Feed *feed;
    Editor editor;
    Pilot pilot;
    Pad pad;
    double clock;
    Viewpoint viewpoint;
    bool steered;          // the person has moved the view, so it is no longer fitted to the world
    char robot[NAME_SIZE]; // the chosen one
    Activity understudy;   // for a chosen vehicle of which only the pose is known
    size_t picture_sensor; // counts through the chosen one's cameras and imaging sonars
    bool labels, help, quitting, save_asked;
    double asked_to_quit;
    bool held[SDL_NUM_SCANCODES];
    // The last frame's.
    Area stage; // what the bars and the panels leave
    Gaze gaze;
    size_t triangles;
    // The pointer.
    bool pointing, dragged;
    Point pointer, pressed_at;
    Drag drag;
    double scrub_to; // NaN if no seek is waiting
    // The newest notice.
    char notice[320];
    double noticed;
} Viewer;

// choice.c
// The chosen robot or vehicle, or NULL. It is good until the feed next advances.
const Activity *viewer_robot(Viewer *viewer);
// `way` is 1 for the next, or -1 for the one before.
void viewer_choose_next(Viewer *viewer, int way);
// False if there is none at that point.
bool viewer_choose_at(Viewer *viewer, Point point);
// Tells the feed whose pictures are wanted.
void viewer_choose_pictures(Viewer *viewer);
// Takes the chosen vehicle, or gives back the one that is flown.
void viewer_toggle_flying(Viewer *viewer);

// frame.c
// Of all that there is to see.
Bounds viewer_bounds(const Viewer *viewer);
void viewer_set_mode(Viewer *viewer, ViewMode mode);
// `seconds` have passed since the last.
void viewer_draw(Viewer *viewer, double seconds);

// controls.c
void controls_take(Viewer *viewer, const SDL_Event *event);
// Acts on the keys that are held. True if any is.
bool controls_advance(Viewer *viewer, double seconds);

// keys.c
void keys_take(Viewer *viewer, SDL_Keysym key);
bool key_repeats(SDL_Keycode key); // while it is held
void keys_draw_help(const Sight *sight);
void viewer_ask_to_quit(Viewer *viewer);

// hud.c
void hud_draw(const Viewer *viewer, const Sight *sight);
// The button in the top bar that is there: a ViewMode, VIEW_MODES for the help, or -1.
int hud_button_at(Screen screen, Point point);

// time_bar.c
void time_bar_draw(const Sight *sight);
// The position in the recording under the point; it is negative over the button.
double time_bar_position(const Viewer *viewer, Point point);
void time_bar_toggle(Viewer *viewer);

#endif
