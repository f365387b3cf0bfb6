// The pointer, and the keys that act for as long as they are held.
#include "viewer/viewer.h"

// A press that moves less than this is a click.
static const double SLOP = 4;

static Ray pointer_ray(const Viewer *viewer) {
    return gaze_ray(&viewer->gaze, viewer->pointer);
}

static void press_bars(Viewer *viewer) {
    Screen screen = window_screen(&viewer->window);
    int button = hud_button_at(screen, viewer->pointer);
    if (button == VIEW_MODES)
        viewer->help = true;
    else if (button >= 0)
        viewer_set_mode(viewer, (ViewMode)button);
    if (!viewer->feed->playback || viewer->pointer.y < screen.height - TIME_BAR_HEIGHT)
        return;
    double position = time_bar_position(viewer, viewer->pointer);
    if (position < 0) {
        time_bar_toggle(viewer);
    } else {
        viewer->scrub_to = position;
        viewer->drag = DRAG_TIME;
    }
}

static void press(Viewer *viewer, int button) {
    viewer->pressed_at = viewer->pointer;
    viewer->dragged = false;
    if (viewer->help)
        viewer->help = false;
    else if (!area_holds(viewer->stage, viewer->pointer))
        press_bars(viewer);
    else if (button != SDL_BUTTON_LEFT)
        viewer->drag = DRAG_PAN;
    else if (editor_grab(&viewer->editor, pointer_ray(viewer)))
        viewer->drag = DRAG_OBSTACLE;
    else
        viewer->drag = viewer->viewpoint.mode == VIEW_PLAN ? DRAG_PAN : DRAG_TURN;
}

static void release(Viewer *viewer) {
    Ray ray = pointer_ray(viewer);
    if ((viewer->drag == DRAG_TURN || viewer->drag == DRAG_PAN) && !viewer->dragged &&
        editor_grasp(&viewer->editor, &ray).hovered < 0 &&
        !viewer_choose_at(viewer, viewer->pointer))
        viewer->editor.selected[0] = '\0';
    editor_drop(&viewer->editor);
    viewer->drag = DRAG_NONE;
}

static void move(Viewer *viewer, Point to) {
    Point by = {to.x - viewer->pointer.x, to.y - viewer->pointer.y};
    viewer->pointer = to;
    viewer->pointing = true;
    viewer->dragged |= hypot(to.x - viewer->pressed_at.x, to.y - viewer->pressed_at.y) > SLOP;
    if (viewer->drag == DRAG_TIME)
        viewer->scrub_to = greater(0, time_bar_position(viewer, to));
    if (!viewer->dragged)
        return;
    if (viewer->drag == DRAG_OBSTACLE)
        editor_drag(&viewer->editor, pointer_ray(viewer), SDL_GetModState() & KMOD_SHIFT);
    if (viewer->drag == DRAG_TURN)
        viewpoint_turn(&viewer->viewpoint, by);
    if (viewer->drag == DRAG_PAN)
        viewpoint_pan(&viewer->viewpoint, by, viewer->stage);
    viewer->steered |= viewer->drag == DRAG_TURN || viewer->drag == DRAG_PAN;
}

static void roll_wheel(Viewer *viewer, double notches) {
    Viewpoint *viewpoint = &viewer->viewpoint;
    if (viewer->drag == DRAG_OBSTACLE) {
        editor_nudge(&viewer->editor, (Vec3){0}, notches * 15 * DEGREE);
        return;
    }
    viewer->steered = true;
    if (viewpoint->mode == VIEW_FLY) {
        viewpoint_fly(viewpoint, (Vec3){1, 0, 0}, 0.2 * notches);
        return;
    }
    // What is under the pointer stays there.
    Point off = {viewer->pointer.x - viewer->gaze.centre.x,
                 viewer->pointer.y - viewer->gaze.centre.y};
    if (viewpoint->mode != VIEW_PLAN)
        off = (Point){0};
    viewpoint_pan(viewpoint, (Point){-off.x, -off.y}, viewer->stage);
    viewpoint_zoom(viewpoint, notches);
    viewpoint_pan(viewpoint, off, viewer->stage);
}

static void press_pad(Viewer *viewer, int button) {
    if (button == SDL_CONTROLLER_BUTTON_A)
        viewer_toggle_flying(viewer);
    else if (button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER)
        viewer_choose_next(viewer, 1);
    else if (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER)
        viewer_choose_next(viewer, -1);
}

void controls_take(Viewer *viewer, const SDL_Event *event) {
    viewer->editor.force = SDL_GetModState() & KMOD_CTRL;
    if (event->type == SDL_QUIT) {
        viewer_ask_to_quit(viewer);
    } else if (event->type == SDL_KEYDOWN) {
        viewer->editor.force = event->key.keysym.mod & KMOD_CTRL;
        if (!event->key.repeat) // the S of Ctrl+S may be let go last
            viewer->held[event->key.keysym.scancode] = !viewer->editor.force;
        if (!event->key.repeat || key_repeats(event->key.keysym.sym))
            keys_take(viewer, event->key.keysym);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        press_pad(viewer, event->cbutton.button);
    } else if (event->type == SDL_CONTROLLERDEVICEADDED ||
               event->type == SDL_CONTROLLERDEVICEREMOVED) {
        pad_look_again(&viewer->pad, &viewer->feed->notifier);
    } else if (event->type == SDL_KEYUP) {
        viewer->held[event->key.keysym.scancode] = false;
    } else if (event->type == SDL_MOUSEMOTION) {
        move(viewer, window_point(&viewer->window, event->motion.x, event->motion.y));
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        viewer->pointer = window_point(&viewer->window, event->button.x, event->button.y);
        press(viewer, event->button.button);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        release(viewer);
    } else if (event->type == SDL_MOUSEWHEEL) {
        roll_wheel(viewer, event->wheel.preciseY);
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_LEAVE) {
        viewer->pointing = false;
    }
}

// By their places on the keyboard, whatever its layout.
bool controls_advance(Viewer *viewer, double seconds) {
    if (!isnan(viewer->scrub_to))
        viewer->feed->seek(viewer->feed, viewer->scrub_to, viewer->clock);
    viewer->scrub_to = NAN;
    const bool *held = viewer->held;
    Vec3 way = {held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S],
                held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A],
                held[SDL_SCANCODE_Q] - held[SDL_SCANCODE_E]};
    if (viewer->pilot.flying) {
        way.x *= SDL_GetModState() & KMOD_SHIFT ? 2 : 1;
        pilot_advance(&viewer->pilot, viewer->feed, vec_add(way, pad_sticks(&viewer->pad)),
                      viewer->clock);
        return true;
    }
    if (vec_length(way) == 0)
        return false;
    viewpoint_fly(&viewer->viewpoint, way, seconds * (SDL_GetModState() & KMOD_SHIFT ? 4 : 1));
    return viewer->steered = true;
}
