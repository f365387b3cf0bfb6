#include "base/clock.h"
#include "base/process.h"
#include "cli/run_messages.h"
#include "cli/run_output.h"
#include "cli/trial_options.h"
#include "host/fleet_log.h"
#include "host/managers.h"
#include "trial/fleet_trial.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TOLD = 10 };
static const double LONGEST_RUN = 1e8, LOOK_PERIOD = 0.05; // seconds

typedef struct {
    Scene *scene;
    World *world;
    double duration;
    bool fast, interrupted;
    RunOutput output;
    FleetTrial trial;
    FleetLog log;
    uint64_t collisions, diverged, uncharted;
} Run;

static void hear(void *context, const Happening *happening) {
    Run *run = context;
    run_output_event(&run->output, happening);
    recorder_event(run->log.recorder, happening->kind, happening->robot, happening->detail);
    if (strcmp(happening->kind, "collision") == 0 && run->collisions++ < MOST_TOLD)
        notify(&NOTIFY_STDERR, "collision of %s with %s at t = %.3f", happening->robot,
               happening->detail, happening->time);
    if (strcmp(happening->kind, "uncharted") == 0 && run->uncharted++ < MOST_TOLD)
        notify(&NOTIFY_STDERR, "warning: at t = %.3f '%s' %s", happening->time, happening->robot,
               happening->detail);
    if (strcmp(happening->kind, "diverged") == 0 && run->diverged++ < MOST_TOLD)
        notify(&NOTIFY_STDERR, "warning: '%s' diverged at t = %.3f; %s", happening->robot,
               happening->time, happening->detail);
}

static bool open_recording(Run *run, const Arguments *arguments, Error *error) {
    RecorderSetup setup = read_record_options(arguments);
    setup.waits = true;
    if (!setup.path)
        return true;
    Recorder *recorder = check_files_differ(arguments->operands[0], setup.path, error)
                             ? recorder_open(&setup, run->scene, NOTIFY_STDERR, 0, error)
                             : NULL;
    fleet_log_start(&run->log, recorder, run->world, run->trial.first);
    return recorder;
}

// Checks that are for a real robot judge no vehicle, unless one is asked for.
static bool open_trial(Run *run, const char *robot, Error *error) {
    Checks *checks = &run->scene->checks;
    size_t first = 0, count = 0;
    if (!robot && checks->robot[0]) {
        if (scene_pick_vehicles(run->scene, checks->robot, &first, &count, &(Error){0})) {
            robot = checks->robot;
        } else {
            notify(&NOTIFY_STDERR, "the checks are for the real robot '%s', so there is no verdict",
                   checks->robot);
            *checks = *checks_for(checks, "");
        }
    }
    return fleet_trial_open(&run->trial, run->world, robot, error);
}

static bool prepare(Run *run, const Arguments *arguments, Error *error) {
    uint64_t threads = 1;
    if (!option_text(arguments, "duration"))
        return FAIL(error, ERROR_INPUT, "say how long it runs, as in --duration 60");
    if (!option_seconds(arguments, "duration", LONGEST_RUN, &run->duration, error) ||
        !option_whole(arguments, "threads", &threads, error) ||
        !(run->world = open_stepped_world(arguments, &run->scene, error)))
        return false;
    if (run->world->fleet->count == 0)
        return FAIL(error, ERROR_INPUT,
                    "%s has no virtual vehicle; give a robot a 'model', such as bluerov2",
                    run->scene->path);
    run->world->fleet->crew = threads == 1 ? NULL : crew_new(threads);
    run->world->audience = (Audience){.hear = hear, .context = run};
    if (!open_trial(run, option_text(arguments, "robot"), error) ||
        !open_recording(run, arguments, error))
        return false;
    if (run_output_open(&run->output, arguments, run->scene, error))
        return true;
    recorder_discard(run->log.recorder);
    run->log.recorder = NULL;
    return false;
}

static bool is_ended_by_signal(int signals, double until) {
    struct pollfd signalled = {signals, POLLIN, 0};
    while (clock_poll_until(&signalled, 1, until) > 0)
        if (signals_read(signals) != SIGUSR1)
            return true;
    return false;
}

static void step_through(Run *run, int signals) {
    World *world = run->world;
    uint64_t last = (uint64_t)ceil(run->duration / world->step - 1e-6);
    bool judges = run->scene->checks.any;
    notify(&NOTIFY_STDERR, "ready: %zu vehicle%s for %g s", world->fleet->count,
           world->fleet->count == 1 ? "" : "s", run->duration);
    double began = clock_now(), look_at = began;
    for (uint64_t tick = 0; tick <= last && !run->interrupted; tick++) {
        recorder_advance(run->log.recorder, (double)tick * world->step);
        managers_advance(world, tick);
        if (judges)
            fleet_trial_follow(&run->trial);
        fleet_log_step(&run->log, world, tick == last);
        run->interrupted = !run_output_step(&run->output, world);
        if (tick < last && (!run->fast || clock_now() >= look_at)) {
            look_at = clock_now() + LOOK_PERIOD;
            fflush(NULL);
            run->interrupted |= is_ended_by_signal(
                signals, run->fast ? 0 : began + world_time(world) + world->step);
        }
    }
    double took = clock_now() - began;
    notify(&NOTIFY_STDERR, "%s %g s in %.2f s (%.1f times real time): %" PRIu64 " collision%s",
           run->interrupted ? "stopped after" : "ran", world_time(world), took,
           world_time(world) / took, run->collisions, run->collisions == 1 ? "" : "s");
    if (run->diverged > MOST_TOLD)
        notify(&NOTIFY_STDERR, "warning: %" PRIu64 " vehicles diverged; --events names them",
               run->diverged);
}

static bool conclude(Run *run, const Arguments *arguments, Error *error) {
    size_t worst = fleet_trial_worst(&run->trial);
    Trial *trial = &run->trial.trials[worst];
    const char *name = run->world->fleet->vehicles[run->trial.first + worst].name;
    if (run->interrupted)
        trial_note_gap(trial, "the run was stopped early");
    if (run->scene->checks.any && run->trial.count > 1)
        notify(&NOTIFY_STDERR, "judged %zu vehicles; none did worse than %s", run->trial.count,
               name);
    return conclude_trial(arguments, trial, name, error);
}

static bool run_scene(const Arguments *arguments, Error *error) {
    Run run = {.fast = option_text(arguments, "fast")};
    int signals = signals_open();
    signal(SIGXFSZ, SIG_IGN);
    bool done = prepare(&run, arguments, error);
    RunMessages messages;
    if (done) {
        run_messages_start(&messages, run.world, &run.output, run.log.recorder);
        step_through(&run, signals);
        run_messages_tell_totals(&messages);
    }
    if (run.interrupted)
        recorder_note_gap(run.log.recorder);
    done &= run_output_close(&run.output, done ? error : NULL);
    if (!recorder_close(run.log.recorder) && done)
        done = FAIL(error, ERROR_INPUT, "the recording could not be written whole");
    done = done && conclude(&run, arguments, error);
    fleet_log_clear(&run.log);
    fleet_trial_close(&run.trial);
    world_free(run.world);
    scene_free(run.scene);
    close(signals);
    return done;
}

const Command RUN_COMMAND = {
    "run",
    "SCENE [PATH=VALUE...]",
    1,
    MOST_OPERANDS,
    "Runs a scene's virtual vehicles",
    {{"duration", "SECONDS", "how long, on the world's clock"},
     {"fast", NULL, "runs as fast as it can, not in real time"},
     STEPPING_OPTIONS,
     {"threads", "N", "shares the work, with the same result; 0 is one for each core (1)"},
     {"trace", "CSV", "writes every vehicle's pose at each step; - is standard output"},
     {"events", "JSONL", "writes collisions, messages and the like, one a line"},
     {"ranges", "CSV", "writes every reading of their range sensors"},
     {"robot", "NAME", "the vehicle or group to judge (that of the checks, or all)"},
     RECORD_OPTIONS,
     VERDICT_OPTION},
    run_scene};
