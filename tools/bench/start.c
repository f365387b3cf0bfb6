// From starting a bridge on the demo scene to its first fused reading.
#include "base/clock.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "bench/robot.h"
#include "scene/fields.h"

#include <unistd.h>

static void load_and_exit(void *unused, size_t turn) {
    (void)unused, (void)turn;
    run_ghostpool(WORDS("--version"));
}

static void start_and_fuse(void *unused, size_t turn) {
    (void)unused, (void)turn;
    double began = clock_now();
    start_ghostpool(WORDS("bridge", "demo", "--link", "pty:started"));
    Robot robot = {.descriptor = open_pty("started")};
    while (robot.virtual_readings == 0) {
        require(clock_now() < began + 10, "a reading was fused");
        robot_round_trip(&robot, 0);
    }
    race_count_as(clock_now() - began);
    close(robot.descriptor);
    stop_children();
}

BENCH_CASE(start, "start") {
    Contender contenders[] = {{.name = "loading the program and its libraries", load_and_exit},
                              {.name = "bridge demo, to a virtual reading", start_and_fuse}};
    race_in_bursts("Starting", contenders, 2, 21, 1);
    judge("to the first fused reading", contenders[1].median * 1e3, 100, " ms");
}
