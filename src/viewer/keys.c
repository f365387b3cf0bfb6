// The keys that act once, and the list of all of them.
#include "base/memory.h"
#include "viewer/draw/tiles.h"
#include "viewer/viewer.h"

static const double NUDGE = 0.1, SKIP = 5;

void viewer_ask_to_quit(Viewer *viewer) {
    viewer->quitting = !viewer->feed->unsaved || viewer->clock < viewer->asked_to_quit + 6;
    viewer->asked_to_quit = viewer->clock;
    if (!viewer->quitting)
        notify(&viewer->feed->notifier, "the edits are not saved; Ctrl+S saves, or quit again");
}

// Under the pointer, at the depth of the robot, so that it can be sensed.
static void add_obstacle(Viewer *viewer, ObstacleShape shape) {
    const Activity *robot = viewer_robot(viewer);
    const World *world = viewer->feed->mirror.world;
    double depth = robot && robot->placed          ? robot->pose.position.z
                   : world->scene->robot_count > 0 ? world->scene->robots[0].start.position.z
                                                   : viewer->viewpoint.target.z;
    bool points = viewer->pointing && area_holds(viewer->stage, viewer->pointer);
    Ray ray = gaze_ray(&viewer->gaze, points ? viewer->pointer : viewer->gaze.centre);
    double distance = (depth - ray.origin.z) / ray.direction.z;
    if (fabs(ray.direction.z) < 0.05 || distance < 0)
        distance = viewer->gaze.distance;
    editor_add(&viewer->editor, shape, vec_along(ray.origin, ray.direction, distance),
               round_step(greater(viewer->gaze.distance / 14, 0.2)));
}

static void take_time_key(Viewer *viewer, SDL_Keycode key) {
    Feed *feed = viewer->feed;
    Playback *playback = feed->playback;
    double from = isnan(viewer->scrub_to) ? feed->now : viewer->scrub_to;
    if (key == SDLK_SPACE)
        time_bar_toggle(viewer);
    else if (key == SDLK_LEFT || key == SDLK_RIGHT)
        viewer->scrub_to = from + (key == SDLK_LEFT ? -SKIP : SKIP);
    else if (key == SDLK_COMMA || key == SDLK_PERIOD)
        viewer->scrub_to = from + (key == SDLK_COMMA ? -0.1 : 0.1);
    else if (key == SDLK_UP || key == SDLK_DOWN)
        playback_set_speed(playback, clamp(playback->speed * (key == SDLK_UP ? 2 : 0.5), 0.125, 32),
                           viewer->clock);
    else if (key == SDLK_HOME || key == SDLK_END)
        viewer->scrub_to = key == SDLK_HOME ? 0 : INFINITY;
}

static void take_edit_key(Viewer *viewer, SDL_Keycode key) {
    Editor *editor = &viewer->editor;
    if (key == SDLK_b || key == SDLK_c || key == SDLK_o)
        add_obstacle(viewer, key == SDLK_b   ? SHAPE_BOX
                             : key == SDLK_c ? SHAPE_CYLINDER
                                             : SHAPE_SPHERE);
    else if (key == SDLK_DELETE || key == SDLK_BACKSPACE)
        editor_remove(editor);
    else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        editor_nudge(editor, (Vec3){0, 0, key == SDLK_PAGEUP ? -NUDGE : NUDGE}, 0);
    else if (key == SDLK_r)
        editor_nudge(editor, (Vec3){0}, 15 * DEGREE);
}

static void take_view_key(Viewer *viewer, SDL_Keysym key) {
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_4)
        viewer_set_mode(viewer, (ViewMode)(key.scancode - SDL_SCANCODE_1));
    else if (key.sym == SDLK_f)
        viewer_set_mode(viewer,
                        viewer->viewpoint.mode == VIEW_FLY ? VIEW_ORBIT : viewer->viewpoint.mode);
    else if (key.sym == SDLK_TAB)
        viewer_choose_next(viewer, key.mod & KMOD_SHIFT ? -1 : 1);
    else if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER)
        viewer_toggle_flying(viewer);
    else if (key.sym == SDLK_v)
        viewer->picture_sensor++;
    else if (key.sym == SDLK_x)
        viewer->options.wireframe = !viewer->options.wireframe;
    else if (key.sym == SDLK_p)
        viewer->options.panels = !viewer->options.panels;
    else if (key.sym == SDLK_n)
        viewer->labels = !viewer->labels;
    else if (key.sym == SDLK_F11)
        SDL_SetWindowFullscreen(viewer->window.handle,
                                SDL_GetWindowFlags(viewer->window.handle) & SDL_WINDOW_FULLSCREEN
                                    ? 0
                                    : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void keys_take(Viewer *viewer, SDL_Keysym key) {
    bool control = key.mod & KMOD_CTRL;
    if (key.sym == SDLK_h || key.sym == SDLK_F1 || key.sym == SDLK_SLASH ||
        key.sym == SDLK_QUESTION) {
        viewer->help = !viewer->help;
    } else if (key.sym == SDLK_ESCAPE) {
        if (!viewer->help)
            viewer->editor.selected[0] = '\0';
        viewer->help = false;
        editor_drop(&viewer->editor);
    } else if (control && key.sym == SDLK_q) {
        viewer_ask_to_quit(viewer);
    } else if (control && key.sym == SDLK_s) {
        viewer->save_asked = true;
    } else if (control && key.sym == SDLK_z) {
        editor_undo(&viewer->editor);
    } else {
        take_view_key(viewer, key);
        take_edit_key(viewer, key.sym);
        if (viewer->feed->playback)
            take_time_key(viewer, key.sym);
    }
}

// Only those that take a step. A held Ctrl+Q must not answer its own warning.
bool key_repeats(SDL_Keycode key) {
    static const SDL_Keycode steps[] = {SDLK_PAGEUP, SDLK_PAGEDOWN, SDLK_r,
                                        SDLK_z,      SDLK_TAB,      SDLK_LEFT,
                                        SDLK_RIGHT,  SDLK_COMMA,    SDLK_PERIOD};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (key == steps[i])
            return true;
    return false;
}

typedef struct {
    const char *keys, *action; // with no action, a heading
} HelpLine;

static const HelpLine LOOKING[] = {
    {"Looking", NULL},
    {"1  2  3  4", "orbit, fly, follow, plan"},
    {"drag", "turn the view"},
    {"right drag", "slide the view"},
    {"wheel", "come nearer"},
    {"W A S D  Q E", "move; Shift is faster"},
    {"F", "see everything again"},
    {"Tab, click", "choose a robot or vehicle"},
    {"V", "its next camera or sonar"},
    {"X", "wireframe"},
    {"P  N", "panels, names"},
    {"F11", "full screen"},
    {"?  H  F1", "this list"},
    {"Ctrl+Q", "quit"},
};

static const HelpLine EDITING[] = {
    {"Obstacles", NULL},
    {"click, Esc", "pick one, let it go"},
    {"drag", "move it on the level"},
    {"Shift+drag", "move it up and down"},
    {"PgUp  PgDn", "by 10 cm"},
    {"R", "turn it by 15°"},
    {"B  C  O", "add a box, a cylinder, a ball"},
    {"Delete", "remove it"},
    {"hold Ctrl", "allow it near a live robot"},
    {"Ctrl+Z", "undo"},
    {"Ctrl+S", "save as a scene"},
    {"A virtual vehicle", NULL},
    {"Enter", "fly it, give it back"},
    {"W S  A D  Q E", "speed, turn, down and up"},
};

static const HelpLine PLAYING[] = {
    {"The recording", NULL},
    {"Space", "play, pause"},
    {"←  →", "back or on by 5 s"},
    {",  .", "by 0.1 s"},
    {"↑  ↓", "faster, slower"},
    {"Home  End", "its start, its end"},
    {"Ctrl+S", "save this moment's scene"},
};

static void write_column(const Sight *sight, Point at, const HelpLine *lines, size_t count) {
    for (size_t i = 0; i < count; i++, at.y += 23) {
        easel_text(sight->easel, at,
                   (Type){.size = lines[i].action ? 13 : 15,
                          lines[i].action ? COLOUR_REAL : COLOUR_TEXT,
                          .bold = !lines[i].action},
                   "%s", lines[i].keys);
        if (lines[i].action)
            easel_text(sight->easel, (Point){at.x + 112, at.y}, (Type){.size = 13, COLOUR_TEXT},
                       "%s", lines[i].action);
    }
}

void keys_draw_help(const Sight *sight) {
    const Feed *feed = sight->feed;
    Screen screen = sight->screen;
    Area sheet = {0, 0, feed->may_edit || feed->playback ? 690 : 350, 363};
    sheet.x = greater(0, (screen.width - sheet.width) / 2);
    sheet.y = greater(0, (screen.height - sheet.height) / 2);
    easel_box(sight->easel, (Area){0, 0, screen.width, screen.height}, 0, 0x00000080u);
    easel_box(sight->easel, sheet, 10, COLOUR_PANEL | 0xffu);
    write_column(sight, (Point){sheet.x + 28, sheet.y + 32}, LOOKING, COUNT_OF(LOOKING));
    Point second = {sheet.x + 360, sheet.y + 32};
    if (feed->may_edit)
        write_column(sight, second, EDITING, COUNT_OF(EDITING));
    else if (feed->playback)
        write_column(sight, second, PLAYING, COUNT_OF(PLAYING));
}
