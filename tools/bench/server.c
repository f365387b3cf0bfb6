// A round trip through the server against a bare relay with the same hops, many worlds at once, and
// how soon a bridge fuses again after the server is killed.
#include "base/clock.h"
#include "base/maths.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "bench/robot.h"
#include "net/identity.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <zmq.h>

enum { WORLDS = 50, BRIDGES_A_WORLD = 4, ROBOTS = WORLDS * BRIDGES_A_WORLD, SECONDS = 20 };

static const char BARE_WORLD[] = "ipc://bare-world", BARE_RELAY[] = "tcp://127.0.0.1:17651";
static const char *const SERVE[] = {
    "serve",           "--state", "state", "--listen", "tcp://127.0.0.1:17652",
    "--dormant-after", "20",      NULL};
static Identity relay_keys, bridge_keys;

static void run_bare_relay(const void *unused) {
    (void)unused;
    void *context = zmq_ctx_new();
    void *front = zmq_socket(context, ZMQ_ROUTER), *back = zmq_socket(context, ZMQ_DEALER);
    zmq_setsockopt(front, ZMQ_CURVE_SERVER, &(int){1}, sizeof(int));
    zmq_setsockopt(front, ZMQ_CURVE_SECRETKEY, relay_keys.secret_key, KEY_TEXT_SIZE);
    require(zmq_bind(front, BARE_RELAY) == 0, BARE_RELAY);
    zmq_connect(back, BARE_WORLD);
    zmq_proxy(front, back, NULL);
}

static void connect_to_relay(void *socket) {
    zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, relay_keys.public_key, KEY_TEXT_SIZE);
    zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, bridge_keys.public_key, KEY_TEXT_SIZE);
    zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, bridge_keys.secret_key, KEY_TEXT_SIZE);
    zmq_connect(socket, BARE_RELAY);
}

static void create_world(int world) {
    char name[16];
    snprintf(name, sizeof name, "w%d", world);
    run_ghostpool(
        (const char *[]){"world", "create", name, "ring.yaml", "--as", "state/admin.key", NULL});
}

static Robot start_bridge(int world, int robot) {
    char name[16], driven[16], link[32];
    snprintf(name, sizeof name, "w%d", world);
    snprintf(driven, sizeof driven, "robot-%d", robot + 1);
    snprintf(link, sizeof link, "pty:%d-%d", world, robot);
    start_ghostpool((const char *[]){"bridge", "--as", "state/admin.key", "--world", name,
                                     "--robot", driven, "--link", link, NULL});
    return (Robot){.descriptor = open_pty(link + sizeof "pty")};
}

static void time_recovery(Robot *robot, pid_t server) {
    kill(server, SIGKILL);
    clock_sleep_until(clock_now() + 1.3);
    double restarted = clock_now();
    start_ghostpool(SERVE);
    for (size_t stale = SIZE_MAX; stale != robot->stale_readings;) {
        stale = robot->stale_readings;
        robot_round_trip(robot, 0);
        clock_sleep_until(clock_now() + 0.01);
    }
    judge("fusing again after kill -9 and a restart", clock_now() - restarted, 3, " s");
}

static void compare(bool pinned) {
    pin_to_one_core(pinned);
    start_function(run_bare_world, BARE_WORLD);
    start_function(run_bare_relay, NULL);
    BareBridge bare = {make_pty("bare"), connect_to_relay};
    start_function(run_bare_bridge, &bare);
    pid_t server = start_ghostpool(SERVE);
    if (pinned)
        create_world(0);
    Robot robots[] = {{.descriptor = open_pty("bare"), .echoed = true}, start_bridge(0, 0)};
    Contender contenders[] = {
        {.name = "bare pty echo through a bare relay, encrypted", robot_round_trip, &robots[0]},
        {.name = "bridge, server and world", robot_round_trip, &robots[1]}};
    race(pinned ? "Eight ranges through a server, on one core"
                : "Eight ranges through a server, unpinned",
         contenders, 2, 10000);
    robot_require_fused(&robots[1]);
    judge("against the bare relay", contenders[1].median / contenders[0].median, 1.25, "x");
    if (!pinned)
        time_recovery(&robots[1], server);
    stop_children();
}

// Each robot sends at 10 Hz, evenly staggered, and reads its last reply just before.
static void run_fleet(void) {
    printf("\n%d worlds with %d bridges each, at 10 Hz for %d s\n", WORLDS, BRIDGES_A_WORLD,
           SECONDS);
    pid_t server = start_ghostpool(SERVE), worlds[WORLDS];
    static Robot robots[ROBOTS];
    for (int world = 1; world < WORLDS; world++)
        create_world(world);
    for (int i = 0; i < ROBOTS; i++)
        robots[i] = start_bridge(i / BRIDGES_A_WORLD, i % BRIDGES_A_WORLD);
    double start = clock_now(), readings = 0, stale = 0, largest = 0;
    for (size_t turn = 0; turn <= (size_t)SECONDS * 10; turn++) {
        for (size_t i = 0; i < ROBOTS; i++) {
            clock_sleep_until(start + ((double)turn + (double)i / ROBOTS) / 10);
            if (turn > 0)
                robot_receive(&robots[i]);
            robot_send(&robots[i], turn + 150 * (i % BRIDGES_A_WORLD));
        }
    }
    for (size_t i = 0; i < ROBOTS; i++) {
        readings += (double)robots[i].readings;
        stale += (double)robots[i].stale_readings;
        close(robots[i].descriptor);
    }
    judge("stale readings", 100 * stale / readings, 0.1, " %");
    stop_newest_children(ROBOTS);
    size_t count = children_of(server, worlds, WORLDS);
    require(count == WORLDS, "every world has a process");
    for (size_t i = 0; i < count; i++)
        largest = greater(largest, memory_of(worlds[i], "RssAnon:"));
    judge("an idle world's own memory", largest, 20, " MB");
    clock_sleep_until(clock_now() + 21);
    judge("processes of dormant worlds", (double)children_of(server, worlds, WORLDS), 0, "");
}

BENCH_CASE(server, "server") {
    identity_make_keys(relay_keys.public_key, relay_keys.secret_key);
    identity_make_keys(bridge_keys.public_key, bridge_keys.secret_key);
    write_ring_scene("ring.yaml", 0, BRIDGES_A_WORLD);
    compare(true);
    compare(false);
    run_fleet();
}
