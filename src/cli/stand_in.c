// The demo's robot, as a process of its own on the far end of a link.
#include "agents/stand_in_log.h"
#include "base/clock.h"
#include "cli/command.h"
#include "link/link.h"
#include "scene/vehicle_file.h"
#include "world/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void take_bytes(void *stand_in, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    (void)peer, (void)datagram;
    stand_in_receive(stand_in, bytes, size);
}

typedef struct {
    Scene *scene;
    const RobotSpec *robot;
    VehicleModel *model;
    Link *link; // this and the log may be NULL
    FILE *log;
    bool fast;
} Outing;

// In real time it goes on when the step is up, answered or not. When fast, it goes on as soon as it
// is answered.
static bool await_answer(StandIn *stand_in, const Outing *outing, double *step_ends, Error *error) {
    const double patience = 10;
    *step_ends = outing->fast ? clock_now() + patience : *step_ends + STAND_IN_STEP;
    while (clock_now() < *step_ends && !(outing->fast && stand_in_answered(stand_in))) {
        struct pollfd polls[LINK_MOST_POLLS];
        double wake_at = *step_ends;
        size_t count = link_prepare(outing->link, polls, &wake_at);
        clock_poll_until(polls, count, wake_at);
        link_service(outing->link, polls, clock_now(), &(LinkHandler){take_bytes, NULL, stand_in});
    }
    return !outing->fast || stand_in_answered(stand_in) ||
           FAIL(error, ERROR_LINK, "the stand-in robot got no answer from the bridge");
}

static bool swim(StandIn *stand_in, const Outing *outing, Error *error) {
    double step_ends = clock_now();
    if (outing->log)
        stand_in_log_header(outing->log, outing->robot);
    do {
        uint8_t report[GPFW_MAX_WIRE_BYTES];
        size_t size = stand_in_report(stand_in, report);
        if (outing->log) {
            stand_in_log_row(outing->log, outing->scene->frame, outing->robot,
                             stand_in_state(stand_in));
            fflush(outing->log); // it may be stopped at any time
        }
        if (outing->link)
            link_write(outing->link, LINK_ALL_PEERS, report, size);
        if (outing->link && !await_answer(stand_in, outing, &step_ends, error))
            return false;
    } while (stand_in_swim(stand_in));
    return true;
}

static bool prepare(Outing *outing, const Arguments *arguments, Error *error) {
    const char *scene = option_text(arguments, "scene"), *log = option_text(arguments, "log");
    outing->scene =
        scene ? scene_load(scene, error) : scene_parse("demo", scene_built_in("demo"), error);
    if (!outing->scene || !(outing->robot = scene_pick_robot(outing->scene, NULL, error)))
        return false;
    size_t ranges[MOST_SENSORS];
    if (outing->robot->pool.shape == POOL_NONE ||
        robot_range_sensors(outing->robot, ranges) < outing->robot->sensor_count)
        return FAIL(error, ERROR_INPUT,
                    "the stand-in needs a scene with a pool, and a robot with only range sensors");
    const char *model = option_text(arguments, "model");
    Manifest *files = manifest_new(""); // a path on the command line starts from this folder
    outing->model = vehicle_load(files, model ? model : "twin-burger", error);
    manifest_free(files);
    if (!outing->model)
        return false;
    if (!log && arguments->count == 0)
        return FAIL(error, ERROR_INPUT, "give a link to a bridge, or --log FILE");
    if (log && !(outing->log = fopen(log, "we")))
        return FAIL(error, ERROR_INPUT, "cannot write %s: %s", log, strerror(errno));
    return arguments->count == 0 || (outing->link = link_open(arguments->operands[0], NULL, error));
}

static bool run(const Arguments *arguments, Error *error) {
    StandInSetup setup = {.seed = 1, .faulty = option_text(arguments, "faults")};
    Outing outing = {.fast = option_text(arguments, "fast")};
    bool done = option_whole(arguments, "seed", &setup.seed, error) &&
                option_seconds(arguments, "wander", 86400, &setup.wander, error) &&
                prepare(&outing, arguments, error);
    Pool *pool = done ? load_pool(outing.scene, &NOTIFY_STDERR, error) : NULL;
    done = pool;
    if (pool) {
        setup.model = outing.model;
        StandIn *stand_in = stand_in_new(outing.robot, pool, setup);
        done = swim(stand_in, &outing, error);
        stand_in_free(stand_in);
    }
    if (outing.log && (ferror(outing.log) | fclose(outing.log)) && done)
        done = FAIL(error, ERROR_INPUT, "cannot write the log: %s", strerror(errno));
    link_close(outing.link);
    pool_release(pool);
    free(outing.model);
    scene_free(outing.scene);
    return done;
}

const Command STAND_IN_COMMAND = {
    "stand-in",
    "[LINK]",
    0,
    1,
    "Plays a robot in a bare pool, for a bridge or a log",
    {{"scene", "SCENE", "its pool and its robot (demo)"},
     {"model", "VEHICLE", "whose dynamics move it (twin-burger)"},
     {"faults", NULL, "drift, 0.2 s of lag, noise, and lost and false echoes"},
     {"wander", "SECONDS", "roams for this long, instead of crossing the pool"},
     {"log", "CSV", "writes what it reports, and its true pose"},
     {"seed", "N", "varies the start, the drift and the noise (1)"},
     {"fast", NULL, "goes on as soon as it is answered"}},
    run};
