// Virtual vehicles: how fast a fleet steps, how that grows, and what it costs a real robot.
#include "world/fleet.h"
#include "base/clock.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/robot.h"
#include "host/managers.h"

#include <assert.h>
#include <stdio.h>

static const double STEP = 0.03;

#define IMU "{type: imu, rate: 100, accelerometer: {noise: 0.02}, gyro: {noise: 0.1}}"

// Two grids, one within the other, that circle opposite ways: they keep meeting, and some collide.
static void add_fleet(const char *path, int count, bool ranges) {
    FILE *file = fopen(path, "ae");
    require(file, path);
    for (int half = 0; half < 2 && count > 0; half++) {
        fprintf(file,
                "  - {model: bluerov2, count: %d, spacing: 4, position: [%d, %d, %g], "
                "commands: [{set: {surge: 40, yaw: %g}}], sensors: [",
                count / 2, 20 + 2 * half, 2 * half, 10 + 0.2 * half, half ? -0.1 : 0.13);
        for (int i = 0; ranges && i < 8; i++)
            fprintf(file, "{rpy: [0, -10, %d], max: 20, rate: 100}, ", 45 * i);
        fputs(ranges ? "]}\n" : IMU "]}\n", file);
    }
    fclose(file);
}

static void write_fleet(const char *path, int count, bool ranges) {
    write_text(path, "format: 1\nseabed: {depth: 12}\nrobots:\n");
    add_fleet(path, count, ranges);
}

typedef struct {
    Scene *scene;
    World *world;
} Flock;

static Flock flock_open(const char *path) {
    Error error = {0};
    Flock flock = {.scene = scene_load(path, &error)};
    flock.world = flock.scene ? world_new(flock.scene, &NOTIFY_STDERR, &error) : NULL;
    require(flock.world, error.text);
    assert(flock.world);
    flock.world->step = STEP;
    managers_advance(flock.world, 1);
    return flock;
}

static void step_world(void *flock, size_t turn) {
    (void)turn;
    World *world = ((Flock *)flock)->world;
    managers_advance(world, world->tick + 1);
}

static void step_dynamics_alone(void *flock, size_t turn) {
    (void)turn;
    const Fleet *fleet = ((Flock *)flock)->world->fleet;
    for (size_t i = 0; i < fleet->count; i++)
        vehicle_step(fleet->squads->model, &fleet->states[i], &STILL_WATER, STEP);
}

static void race_steps(void) {
    Flock flocks[] = {flock_open("1000.yaml"), flock_open("1000.yaml"), flock_open("ranges.yaml")};
    Contender contenders[] = {
        {.name = "their dynamics alone", step_dynamics_alone, &flocks[0]},
        {.name = "the world: collisions, and an IMU each", step_world, &flocks[1]},
        {.name = "the world: collisions, and eight ranges each", step_world, &flocks[2]}};
    race("A 30 ms step of 1,000 BlueROV2s, on one core", contenders, COUNT_OF(contenders), 300);
    for (size_t i = 0; i < COUNT_OF(flocks); i++) {
        require(vec_length(flocks[i].world->fleet->states->velocity) > 0.2, "the vehicles moved");
        world_free(flocks[i].world);
        scene_free(flocks[i].scene);
    }
}

typedef struct {
    double seconds, megabytes;
} Cost;

static Cost cost_of_run(const char *scene, const char *duration) {
    double began = clock_now();
    double megabytes = run_ghostpool(
        (const char *[]){"run", scene, "--fast", "--step", "30ms", "--duration", duration, NULL});
    return (Cost){clock_now() - began, megabytes};
}

static void judge_runs(void) {
    Cost small = cost_of_run("1000.yaml", "60"), large = cost_of_run("10000.yaml", "60");
    Cost started = cost_of_run("50000.yaml", "30ms"), huge = cost_of_run("50000.yaml", "15");
    puts("\n`ghostpool run` of BlueROV2s with IMUs, at a 30 ms step on one core, start included");
    printf("  1,000 run at %.0f times real time\n", 60 / small.seconds);
    judge("1,000: wall time for 30 s of theirs", small.seconds / 2, 1, " s");
    judge("1,000: memory", small.megabytes, 200, " MB");
    judge("10,000 against 1,000: time", large.seconds / small.seconds, 12, "x");
    judge("10,000 against 1,000: memory", large.megabytes / small.megabytes, 10, "x");
    judge("50,000: start", started.seconds, 2, " s");
    judge("50,000: wall time for a second of theirs", huge.seconds / 15, 1, " s");
    judge("50,000: memory for each", huge.megabytes * 1000 / 50000, 4, " KB");
}

static void race_ghosts(void) {
    const int counts[] = {0, 1000, 20000};
    Robot robots[COUNT_OF(counts)];
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char *scene = string_format("company%zu.yaml", i),
             *link = string_format("pty:company%zu", i);
        write_ring_scene(scene, 0, 1);
        add_fleet(scene, counts[i], false);
        start_ghostpool((const char *[]){"bridge", scene, "--link", link, NULL});
        robots[i] = (Robot){.descriptor = open_pty(link + sizeof "pty")};
        Contender contender = {.name = "bridge, native protocol", robot_round_trip, &robots[i]};
        char *title = string_format("Eight ranges over a pty, among %d vehicles", counts[i]);
        race(title, &contender, 1, 10000);
        judge("stale", 100.0 * (double)robots[i].stale_readings / (double)robots[i].readings, 0.1,
              " %");
        stop_children();
        free(title);
        free(link);
        free(scene);
    }
}

BENCH_CASE(fleet, "fleet") {
    write_fleet("1000.yaml", 1000, false);
    write_fleet("10000.yaml", 10000, false);
    write_fleet("50000.yaml", 50000, false);
    write_fleet("ranges.yaml", 1000, true);
    pin_to_one_core(true);
    judge_runs();
    race_steps();
    pin_to_one_core(false);
    race_ghosts();
}
