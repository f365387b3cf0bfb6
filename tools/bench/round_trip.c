// A pose and eight ranges over a pty, against a bare echo that makes one bare ZeroMQ hop.
#include "base/clock.h"
#include "base/maths.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "bench/robot.h"

#include <unistd.h>
#include <zmq.h>

static const char BARE_WORLD[] = "ipc://bare-world";

static void connect_to_world(void *socket) {
    zmq_connect(socket, BARE_WORLD);
}

static pid_t start_bridge(Robot *robot, const char *scene, const char *link, bool text) {
    pid_t bridge = start_ghostpool((const char *[]){"bridge", scene, "--link", link, "--protocol",
                                                    text ? "text" : "native", NULL});
    *robot = (Robot){.descriptor = open_pty(link + sizeof "pty"), .text = text};
    return bridge;
}

static void compare(bool pinned) {
    pin_to_one_core(pinned);
    start_function(run_bare_world, BARE_WORLD);
    BareBridge bare = {make_pty("bare"), connect_to_world};
    start_function(run_bare_bridge, &bare);
    Robot robots[4] = {{.descriptor = open_pty("bare"), .echoed = true}};
    // Writing a line costs the robot more than a frame does, so text has a baseline of its own.
    Robot lines = {.descriptor = robots[0].descriptor, .echoed = true, .text = true};
    start_bridge(&robots[1], "rays.yaml", "pty:native", false);
    start_bridge(&robots[2], "rays.yaml", "pty:text", true);
    pid_t bridge = start_bridge(&robots[3], "cones.yaml", "pty:cones", false), world = 0;
    Contender contenders[] = {
        {.name = "bare pty echo with one ZeroMQ hop", robot_round_trip, &robots[0]},
        {.name = "bridge, native protocol", robot_round_trip, &robots[1]},
        {.name = "bridge, text protocol", robot_round_trip, &robots[2]},
        {.name = "bridge, native, eight 25-degree beams", robot_round_trip, &robots[3]},
        {.name = "bare echo of the text", robot_round_trip, &lines}};
    race(pinned ? "Eight ranges over a pty, on one core" : "Eight ranges over a pty, unpinned",
         contenders, 5, 10000);
    for (size_t i = 1; i < 4; i++)
        require(robots[i].virtual_readings > robots[i].readings / 10 &&
                    robots[i].stale_readings < robots[i].readings / 100,
                "the readings were fused");
    judge("native against bare", contenders[1].median / contenders[0].median, 1.2, "x");
    judge("text against bare", contenders[2].median / contenders[4].median, 1.2, "x");
    judge("the 99th percentile adds",
          (greater(contenders[1].tail, contenders[2].tail) - contenders[0].tail) * 1e3, 1, " ms");
    judge("wide beams add", (contenders[3].median - contenders[1].median) * 1e3, 1, " ms");
    children_of(bridge, &world, 1);
    judge("bridge and world together", memory_of(bridge, "VmHWM:") + memory_of(world, "VmHWM:"),
          100, " MB");
    stop_children();
}

BENCH_CASE(round_trip, "round-trip") {
    write_ring_scene("rays.yaml", 0, 1);
    write_ring_scene("cones.yaml", 25, 1);
    compare(true);
    compare(false);
}
