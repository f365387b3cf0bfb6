// The viewer's loop. `ghostpool view` starts this program.
#include "base/clock.h"
#include "base/memory.h"
#include "base/sibling.h"
#include "protocols/png.h"
#include "scene/any_robot.h"
#include "viewer/viewer.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Seconds between frames. Without a graphics card each costs time that the robot's programs need.
static const double FASTEST = 1.0 / 60, FASTEST_IN_SOFTWARE = 1.0 / 30, IDLE = 0.25;
// A picture of a live world waits this long after the first snapshot, for a bridge to notice it.
static const double SETTLING = 1.2, PATIENCE = 120;

static volatile sig_atomic_t signalled;

static void take_signal(int number) {
    signalled = number;
}

static void say(void *context, const char *line) {
    Viewer *viewer = context;
    // A drag that is refused would say much the same ten times a second.
    if (!viewer->editor.dragging || clock_now() > viewer->noticed + 1)
        notify(&NOTIFY_STDERR, "%s", line);
    SHOWN_TEXT(viewer->notice, line);
    viewer->noticed = clock_now();
}

static bool open_viewer(Viewer *viewer, Error *error) {
    const Options *options = &viewer->options;
    bool unseen = options->screenshot || (options->measure > 0 && !getenv("DISPLAY"));
    bool recorded = options->file && path_is_recording(options->file);
    Notifier notifier = {say, viewer};
    if (!isnan(options->at) && !recorded)
        return FAIL(error, ERROR_INPUT, "--at is for a recording");
    viewer->feed = recorded ? replay_open(options, notifier, clock_now(), error)
                            : live_open(options, notifier, error);
    if (!viewer->feed ||
        !window_open(&viewer->window,
                     (WindowSetup){options->width, options->height, unseen, options->screenshot},
                     error) ||
        !(viewer->easel = easel_open(error)))
        return false;
    const Scene *scene = viewer->feed->mirror.scene;
    AnyRobot named;
    if (options->robot && !scene_pick_any_robot(scene, options->robot, &named, error))
        return false;
    SHOWN_TEXT(viewer->robot, options->robot ? options->robot : scene->checks.robot);
    viewer->solids = solids_open();
    viewer->editor = (Editor){.feed = viewer->feed, .save_as = options->save_as};
    viewer->viewpoint.mode = options->mode;
    viewer->labels = true;
    viewer->scrub_to = NAN;
    viewer->asked_to_quit = -INFINITY;
    char *title = string_format("%s - Ghostpool", scene->name);
    SDL_SetWindowTitle(viewer->window.handle, title);
    free(title);
    return true;
}

static void close_viewer(Viewer *viewer) {
    pad_close(&viewer->pad);
    editor_clear(&viewer->editor);
    if (viewer->easel)
        sight_clear_states();
    solids_close(viewer->solids);
    easel_close(viewer->easel);
    window_close(&viewer->window);
    if (viewer->feed)
        viewer->feed->close(viewer->feed);
}

static bool advance(Viewer *viewer, Error *error) {
    viewer->clock = clock_now();
    editor_advance(&viewer->editor, viewer->clock);
    viewer_choose_pictures(viewer);
    bool advanced = viewer->feed->advance(viewer->feed, viewer->clock, error);
    // What is saved must hold the edits that were made just before.
    if (viewer->save_asked && !editor_is_busy(&viewer->editor)) {
        editor_save(&viewer->editor);
        viewer->save_asked = false;
    }
    return advanced;
}

static bool is_peopled(const Feed *feed) {
    return feed->replica.robot_count + feed->replica.fleet.count > 0;
}

static bool settle(Viewer *viewer, Error *error) {
    const Feed *feed = viewer->feed;
    for (double start = clock_now(), until = INFINITY; clock_now() < until && !signalled;) {
        if (!advance(viewer, error))
            return false;
        if (feed->current)
            until =
                lesser(until, viewer->clock + (is_peopled(feed) && !feed->playback ? SETTLING : 0));
        else if (viewer->clock > start + PATIENCE)
            return FAIL(error, ERROR_LINK, "the world does not answer");
        clock_sleep_until(viewer->clock + 0.01);
    }
    return true;
}

static bool take_screenshot(Viewer *viewer, Error *error) {
    // Whose pictures are wanted is known only once the robots are.
    if (!settle(viewer, error) || !advance(viewer, error))
        return false;
    viewer_draw(viewer, 0);
    Picture picture = window_read(&viewer->window);
    bool saved = png_save(&picture, viewer->options.screenshot, error);
    free(picture.pixels);
    return saved;
}

static bool measure(Viewer *viewer, Error *error) {
    if (!settle(viewer, error))
        return false;
    if (viewer->feed->playback)
        time_bar_toggle(viewer);
    double start = INFINITY, frames = -3; // the first compile the shaders
    while (!signalled && (frames < 1 || clock_now() < start + viewer->options.measure)) {
        SDL_PumpEvents();
        if (!advance(viewer, error))
            return false;
        viewer_draw(viewer, 0.01);
        window_show(&viewer->window);
        if (++frames == 0)
            start = clock_now();
    }
    printf("%.1f frames a second at %dx%d, with %zu robots, %zu vehicles and %zu solid triangles, "
           "on %s\n",
           frames / (clock_now() - start), viewer->window.width, viewer->window.height,
           viewer->feed->replica.robot_count, viewer->feed->replica.fleet.count, viewer->triangles,
           glGetString(GL_RENDERER));
    return true;
}

static bool is_moving(const Viewer *viewer) {
    const Feed *feed = viewer->feed;
    if (feed->playback)
        return !feed->playback->paused;
    return !feed->trouble[0] &&
           (is_peopled(feed) || sea_waves(feed->mirror.world->sea)->count > 0 ||
            feed->mirror.world->mover_count > 0);
}

static bool interact(Viewer *viewer, Error *error) {
    double drawn = clock_now(), stirred = drawn;
    uint64_t revision = 0;
    bool ready = viewer->options.attach;
    if (viewer->feed->playback && isnan(viewer->options.at))
        playback_pause(viewer->feed->playback, false, drawn);
    if (viewer->feed->may_edit && viewer->feed->mirror.scene->vehicle_count > 0)
        pad_start();
    viewer_draw(viewer, 0);
    while (!viewer->quitting && !signalled) {
        double start = viewer->clock = clock_now(), seconds = lesser(start - drawn, 0.25);
        for (SDL_Event event; SDL_PollEvent(&event); stirred = start)
            controls_take(viewer, &event);
        bool flying = controls_advance(viewer, seconds);
        if (!advance(viewer, error))
            return false;
        if (flying || revision != viewer->feed->mirror.world->view->revision)
            stirred = start;
        revision = viewer->feed->mirror.world->view->revision;
        if (is_moving(viewer) || start < stirred + 0.1 || start >= drawn + IDLE) {
            viewer_draw(viewer, seconds);
            window_show(&viewer->window);
            drawn = start;
            if (!ready && (ready = viewer->feed->current))
                notify(&NOTIFY_STDERR, "ready: showing %s (%s); ? lists the keys",
                       viewer->feed->mirror.scene->name, viewer->feed->origin);
        }
        clock_sleep_until(start + (viewer->window.software ? FASTEST_IN_SOFTWARE : FASTEST));
    }
    return true;
}

// A world that the viewer starts is the main program's to run.
static int become_host(char **words) {
    char *program = sibling_find("ghostpool");
    if (program)
        execv(program, words);
    free(program);
    return ERROR_LINK;
}

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "host") == 0)
        return become_host(words);
    // A bridge on the same machine comes first.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
    static Viewer viewer;
    Error error = {0};
    bool done = options_read(&viewer.options, words + 1, &error) && open_viewer(&viewer, &error);
    signal(SIGINT, take_signal);
    signal(SIGTERM, take_signal);
    done = done && (viewer.options.screenshot    ? take_screenshot(&viewer, &error)
                    : viewer.options.measure > 0 ? measure(&viewer, &error)
                                                 : interact(&viewer, &error));
    close_viewer(&viewer);
    if (!done)
        error_print(&error);
    return done ? 0 : (int)error.kind;
}
