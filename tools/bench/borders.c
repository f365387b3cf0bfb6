// What a neighbour costs a real robot: its vehicles are across a border, or in the robot's world.
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/flock.h"
#include "bench/race.h"
#include "bench/robot.h"
#include "scene/fields.h"

enum { VEHICLES = 200, TURNS = 20000 };

#define ADMIN "--as", "borders-state/admin.key"

BENCH_CASE(borders, "borders") {
    pin_to_one_core(false);
    write_ring_scene("single.yaml", 0, 1);
    flock_append("single.yaml", VEHICLES, FLOCK_IMU);
    write_ring_scene("linked.yaml", 0, 1);
    write_text("yonder.yaml",
               "format: 1\nrobots:\n  - {name: other}\n"); // so that no name is taken
    flock_append("yonder.yaml", VEHICLES, FLOCK_IMU);
    start_ghostpool(
        WORDS("serve", "--state", "borders-state", "--listen", "tcp://127.0.0.1:17671"));
    run_ghostpool(WORDS("quota", "admin", ADMIN, "--cpu", "100", "--rate", "1000000"));
    run_ghostpool(WORDS("world", "create", "single", "single.yaml", ADMIN));
    run_ghostpool(WORDS("world", "create", "linked", "linked.yaml", ADMIN));
    run_ghostpool(WORDS("world", "create", "yonder", "yonder.yaml", ADMIN));
    run_ghostpool(WORDS("world", "link", "linked", "yonder", "--north=-50", ADMIN));
    start_ghostpool(WORDS("bridge", ADMIN, "--world", "single", "--link", "pty:single"));
    start_ghostpool(WORDS("bridge", ADMIN, "--world", "linked", "--link", "pty:linked"));
    Robot robots[] = {{.descriptor = open_pty("single")}, {.descriptor = open_pty("linked")}};
    Contender contenders[] = {{.name = "in the robot's world", robot_round_trip, &robots[0]},
                              {.name = "across a border", robot_round_trip, &robots[1]}};
    race("Eight ranges through a server, with 200 vehicles", contenders, COUNT_OF(contenders),
         TURNS);
    robot_require_fused(&robots[1]);
    judge("across a border", contenders[1].median / contenders[0].median, 1.2, "x");
    stop_children();
}
