// The demo's robot, as a process of its own on the far end of a link.
#include "agents/stand_in_log.h"
#include "agents/stand_in_modem.h"
#include "agents/stand_in_port.h"
#include "base/clock.h"
#include "base/process.h"
#include "cli/command.h"
#include "link/link.h"
#include "scene/vehicle_file.h"
#include "world/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Scene *scene;
    const RobotSpec *robot;
    VehicleModel *model;
    Link *link, *controller; // these and the log may be NULL
    FILE *log;
    bool fast;
    int signals; // -1 unless it has a controller, and so runs until it is stopped
    bool stopped;
    StandInPort port;
    StandInModem modem;
} Outing;

static void take_bytes(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    (void)peer, (void)datagram;
    Outing *outing = context;
    stand_in_receive(outing->port.stand_in, bytes, size);
    stand_in_modem_receive(&outing->modem, bytes, size, stdout);
}

static void take_orders(void *port, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    (void)peer, (void)datagram;
    stand_in_port_receive(port, bytes, size);
}

static void tell_controller(void *link, const uint8_t *bytes, size_t size) {
    link_write(link, LINK_ALL_PEERS, bytes, size);
}

// Serves the links until `done`, and is false if the time is up first.
static bool serve(Outing *outing, double until, bool (*done)(const Outing *outing)) {
    while (clock_now() < until && !outing->stopped && !done(outing)) {
        struct pollfd polls[1 + 2 * LINK_MOST_POLLS] = {{outing->signals, POLLIN, 0}};
        double wake_at = until;
        size_t first = 1 + link_prepare(outing->link, polls + 1, &wake_at), count = first;
        if (outing->controller)
            count += link_prepare(outing->controller, polls + first, &wake_at);
        clock_poll_until(polls, count, wake_at);
        outing->stopped = polls[0].revents;
        link_service(outing->link, polls + 1, clock_now(),
                     &(LinkHandler){take_bytes, NULL, outing});
        if (outing->controller)
            link_service(outing->controller, polls + first, clock_now(),
                         &(LinkHandler){take_orders, NULL, &outing->port});
    }
    return outing->stopped || done(outing);
}

static bool may_hurry(const Outing *outing) {
    return (outing->fast || outing->port.lockstep) && stand_in_answered(outing->port.stand_in);
}

static bool may_step(const Outing *outing) {
    return !outing->port.lockstep || outing->port.owed > 0;
}

// In real time it goes on when the step is up, answered or not. When fast or in lockstep, it goes
// on as soon as it is answered.
static bool await_answer(Outing *outing, double *step_ends, Error *error) {
    const double patience = 10;
    bool hurries = outing->fast || outing->port.lockstep;
    *step_ends = hurries ? clock_now() + patience : *step_ends + STAND_IN_STEP;
    bool answered = serve(outing, *step_ends, may_hurry) || !hurries;
    stand_in_port_settle(&outing->port);
    if (outing->port.lockstep && !serve(outing, clock_now() + patience / 2, may_step))
        outing->port.lockstep = false;
    if (hurries || outing->port.lockstep)
        *step_ends = clock_now();
    return answered || FAIL(error, ERROR_LINK, "the stand-in robot got no answer from the bridge");
}

static bool move_on(Outing *outing) {
    if (!outing->controller)
        return stand_in_swim(outing->port.stand_in);
    stand_in_port_step(&outing->port);
    return !outing->stopped;
}

static bool swim(StandIn *stand_in, Outing *outing, Error *error) {
    double step_ends = clock_now();
    outing->port =
        (StandInPort){stand_in, outing->model, tell_controller, .context = outing->controller};
    if (outing->log)
        stand_in_log_header(outing->log, outing->robot);
    if (outing->controller)
        notify(&NOTIFY_STDERR, "ready: %s awaits its controller on %s", outing->robot->name,
               link_name(outing->controller));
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
        if (outing->link &&
            (!stand_in_modem_speak(&outing->modem, outing->link, clock_now(), error) ||
             !await_answer(outing, &step_ends, error)))
            return false;
    } while (move_on(outing));
    return true;
}

static bool open_controller(Outing *outing, const Arguments *arguments, Error *error) {
    const char *controller = option_text(arguments, "controller");
    if (!controller)
        return true;
    if (!outing->link || outing->fast || option_text(arguments, "wander"))
        return FAIL(error, ERROR_INPUT,
                    "--controller needs a link to a bridge, and neither --fast nor --wander");
    outing->signals = signals_open();
    return (outing->controller = link_open(controller, NULL, error));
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
    Outing outing = {.fast = option_text(arguments, "fast"), .signals = -1};
    bool done =
        option_whole(arguments, "seed", &setup.seed, error) &&
        option_seconds(arguments, "wander", 86400, &setup.wander, error) &&
        prepare(&outing, arguments, error) && open_controller(&outing, arguments, error) &&
        stand_in_modem_start(&outing.modem, outing.scene, option_text(arguments, "say"), error);
    Pool *pool = done ? load_pool(outing.scene, &NOTIFY_STDERR, error) : NULL;
    done = pool;
    if (pool) {
        setup.model = outing.model;
        setup.scans_each_step = outing.controller;
        StandIn *stand_in = stand_in_new(outing.robot, pool, setup);
        done = swim(stand_in, &outing, error);
        stand_in_free(stand_in);
    }
    if (outing.log && (ferror(outing.log) | fclose(outing.log)) && done)
        done = FAIL(error, ERROR_INPUT, "cannot write the log: %s", strerror(errno));
    link_close(outing.link);
    link_close(outing.controller);
    if (outing.signals >= 0)
        close(outing.signals);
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
     {"controller", "LINK", "takes actuator commands there, instead of steering itself"},
     {"say", "ROBOT:TEXT", "sends this by its modem, and prints what it hears"},
     {"faults", NULL, "drift, 0.2 s of lag, noise, and lost and false echoes"},
     {"wander", "SECONDS", "roams for this long, instead of crossing the pool"},
     {"log", "CSV", "writes what it reports, and its true pose"},
     {"seed", "N", "varies the start, the drift and the noise (1)"},
     {"fast", NULL, "goes on as soon as it is answered"}},
    run};
