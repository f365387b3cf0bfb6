#include "agents/stand_in.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "bridge/bridge.h"
#include "cli/command.h"
#include "cli/demo_truth.h"
#include "cli/trial_options.h"
#include "cli/view_window.h"
#include "report/figure.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

// A ghost that is farther than this from its robot, RMS, was in another trial.
static const double FARTHEST_GHOST = 0.15;
// A stand-in with faults stops where its dead reckoning says that the finish is.
static const double FINISH_SLACK = 0.75;
static const double WINDOW_PATIENCE = 20;

typedef struct {
    Scene *scene;
    uint64_t seed;
    RecorderSetup record;
    bool fast, fusion_off, faults, shown, finished;
    Process viewer;
    char *log; // the stand-in's, if it has faults
    Trace trace, truth;
    SynthesizerTotals totals;
} Demo;

static void keep_result(void *trace, const Result *result) {
    trace_add(trace, result);
}

// The robot sets off once the window is up, or has failed.
static BridgeState open_window(Demo *demo, Bridge *bridge, Error *error) {
    view_start(&demo->viewer, bridge, NULL, demo->scene->path, "The trial is over");
    BridgeState state = BRIDGE_SERVING;
    for (double until = clock_now() + WINDOW_PATIENCE; state == BRIDGE_SERVING && demo->viewer.id &&
                                                       !bridge_has_audience(bridge) &&
                                                       clock_now() < until;)
        state = bridge_turn(bridge, &demo->viewer, error);
    return state;
}

// Somebody who typed the command may want to look on; a script wants it to end.
static void leave_window_open(Demo *demo) {
    int signals = signals_open();
    struct pollfd polls[] = {{demo->viewer.output, POLLIN, 0}, {signals, POLLIN, 0}};
    bool waits = demo->finished && isatty(STDIN_FILENO);
    fflush(stdout);
    if (demo->viewer.id && waits)
        fputs("close the window, or press Ctrl+C\n", stderr);
    while (demo->viewer.id && waits && clock_poll_until(polls, 2, INFINITY) >= 0 &&
           !polls[1].revents)
        process_read(&demo->viewer, &NOTIFY_STDERR);
    process_stop(&demo->viewer);
    close(signals);
}

static bool swim(Demo *demo, Bridge *bridge, const char *pty, Error *error) {
    BridgeState state = BRIDGE_STARTING;
    while (state == BRIDGE_STARTING)
        state = bridge_turn(bridge, NULL, error);
    if (demo->shown && state == BRIDGE_SERVING)
        state = open_window(demo, bridge, error);
    char *link = string_format("serial:%s:9600", pty);
    char *seed = string_format("--seed=%" PRIu64, demo->seed);
    const char *words[8] = {"stand-in", link, seed}, **word = words + 3;
    if (demo->fast)
        *word++ = "--fast";
    if (demo->faults)
        memcpy(word, (const char *[]){"--faults", "--log", demo->log}, 3 * sizeof *word);
    Process robot = {0};
    if (state == BRIDGE_SERVING && !process_start(&robot, words, NULL, 0, error))
        state = BRIDGE_FAILED;
    while (state == BRIDGE_SERVING && robot.id)
        state = bridge_turn(bridge, &robot, error);
    process_stop(&robot);
    free(seed);
    free(link);
    if (state == BRIDGE_SERVING && robot.status != 0)
        return FAIL(error, ERROR_LINK, "the stand-in robot failed");
    demo->totals = *bridge_totals(bridge);
    demo->finished = state == BRIDGE_SERVING;
    return state != BRIDGE_FAILED;
}

static bool run_trial(Demo *demo, Error *error) {
    const char *temporary = getenv("TMPDIR");
    char *folder = string_format("%s/ghostpool-XXXXXX", temporary ? temporary : "/tmp");
    bool done =
        mkdtemp(folder) || FAIL(error, ERROR_LINK, "cannot make %s: %s", folder, strerror(errno));
    Rig *rig = rig_new(&demo->scene->robots[0]);
    snprintf(rig->link, sizeof rig->link, "pty:%s/robot", folder);
    demo->log = string_format("%s/log.csv", folder);
    // Only for those who watch: the verdict is judge's.
    Checks checks = {.any = true,
                     .no_collision = true,
                     .clearance = 0,
                     .within = NAN,
                     .stale = NAN,
                     .zone_count = 1};
    double finish = stand_in_finish_line(rig->robot) - (demo->faults ? FINISH_SLACK : 0);
    checks.zones[0] = (Zone){"the far end", {finish + 50, 0, 0}, {100, 100, 100}, 0};
    Trial trial;
    trial_start(&trial, &checks);
    // A fast run is in lockstep, so the robot's clock stands still while the world thinks.
    BridgeSetup setup = {.world = &(WorldSource){.scene = demo->scene},
                         .robot = rig->robot,
                         .rig = rig,
                         .deadline = demo->fast ? 5 : DEFAULT_DEADLINE,
                         .pose_timeout = DEFAULT_POSE_TIMEOUT,
                         .fusion_off = demo->fusion_off,
                         .quiet = demo->fast,
                         .observe = keep_result,
                         .context = &demo->trace,
                         .record = demo->record,
                         .trial = &trial};
    setup.record.seed = demo->seed;
    setup.record.robot_clock = demo->fast;
    Bridge *bridge = done ? bridge_open(&setup, error) : NULL;
    done = bridge && swim(demo, bridge, strchr(rig->link, ':') + 1, error);
    bridge_close(bridge);
    if (done && demo->faults && demo->trace.count > 0)
        done = truth_read(&demo->truth, demo->log, error);
    unlink(demo->log);
    free(demo->log);
    rmdir(folder);
    free(rig);
    free(folder);
    return done;
}

static bool judge(const Demo *demo, char *verdict, size_t size) {
    const Trace *trace = &demo->trace;
    const SynthesizerTotals *totals = &demo->totals;
    const TrackPoint *last = trace->count ? &trace->track[trace->count - 1] : NULL;
    double strayed = truth_error(&demo->truth, trace);
    if (strayed > FARTHEST_GHOST)
        snprintf(verdict, size, "FAIL: the ghost strayed %.2f m RMS from the robot%s", strayed,
                 demo->scene->robots[0].localize ? "" : "; try --localize walls");
    else if (totals->contacts > 0)
        snprintf(verdict, size, "FAIL: the robot hit an obstacle (%" PRIu64 " collision%s%s)",
                 totals->contacts, totals->contacts > 1 ? "s" : "",
                 demo->fusion_off ? ", with fusion off" : "");
    else if (totals->least_pool_clearance < 0)
        snprintf(verdict, size, "FAIL: the robot hit the pool");
    else if (!last || last->pose.position.x < stand_in_finish_line(&demo->scene->robots[0]) -
                                                  (demo->faults ? FINISH_SLACK : 0))
        snprintf(verdict, size, "FAIL: the robot did not reach the far end");
    else {
        snprintf(verdict, size,
                 "PASS: crossed the pool in %.1f s, no collision, least clearance %.2f m",
                 last->time, totals->least_clearance);
        if (demo->faults)
            snprintf(verdict + strlen(verdict), size - strlen(verdict), ", ghost within %.2f m RMS",
                     strayed);
        return true;
    }
    return false;
}

// The robot has finished, so this process may now load the geometry.
static bool write_figure(const Demo *demo, const char *path, const char *title, Error *error) {
    World *world = world_new(demo->scene, &NOTIFY_STDERR, error);
    if (!world)
        return false;
    char *text = NULL;
    size_t size = 0;
    FILE *svg = memory_checked(open_memstream(&text, &size));
    if (demo->faults)
        truth_figure_write(svg, world, &demo->scene->robots[0], &demo->truth, &demo->trace, title);
    else
        figure_write(svg, world, &demo->scene->robots[0], &demo->trace, title);
    fclose(svg);
    bool written = file_replace(path, text, size, 0666, error);
    if (written)
        fprintf(stderr, "wrote %s\n", path);
    free(text);
    world_free(world);
    return written;
}

static bool fit_robot(const Demo *demo, const Arguments *arguments, Error *error) {
    RobotSpec *robot = &demo->scene->robots[0];
    int localize = LOCALIZE_NONE;
    for (size_t i = 0; demo->faults && i < robot->sensor_count; i++)
        robot->sensors[i].latency = TYPICAL_FAULTS.lag;
    bool read = option_choice(arguments, "localize", LOCALIZE_MODE_NAMES, &localize, error);
    robot->localize = (LocalizeMode)localize;
    return read;
}

static bool run(const Arguments *arguments, Error *error) {
    Scene *scene = scene_parse("demo", scene_built_in("demo"), error);
    Demo demo = {.scene = scene,
                 .seed = 1,
                 .record = read_record_options(arguments),
                 .fast = option_text(arguments, "fast"),
                 .shown = !option_text(arguments, "fast") && !option_text(arguments, "headless") &&
                          view_is_possible(),
                 .faults = option_text(arguments, "faults"),
                 .fusion_off = option_text(arguments, "no-fusion")};
    bool done = scene && option_whole(arguments, "seed", &demo.seed, error) &&
                fit_robot(&demo, arguments, error) && run_trial(&demo, error);
    if (done) {
        char verdict[160];
        bool passed = judge(&demo, verdict, sizeof verdict);
        const char *path = option_text(arguments, "svg");
        done = write_figure(&demo, path ? path : "ghostpool-demo.svg", verdict, error);
        puts(verdict);
        if (done && !passed) {
            *error = (Error){.kind = ERROR_TRIAL};
            done = false;
        }
    }
    leave_window_open(&demo);
    trace_free(&demo.trace);
    trace_free(&demo.truth);
    scene_free(scene);
    return done;
}

const Command DEMO_COMMAND = {
    "demo",
    "",
    0,
    0,
    "Runs the 1995 pool trial, with a stand-in robot on a pty",
    {{"fast", NULL, "runs as fast as it can, with no window"},
     {"headless", NULL, "opens no window"},
     {"seed", "N", "varies the start, the drift and the noise (1)"},
     {"no-fusion", NULL, "gives the robot only its real readings"},
     {"faults", NULL, "gives the robot drift, lag, noise, and lost and false echoes"},
     {"localize", "none|walls", "walls corrects the ghost's pose (none)"},
     RECORD_OPTIONS,
     {"svg", "FILE", "where the picture goes (ghostpool-demo.svg)"}},
    run};
