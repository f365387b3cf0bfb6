// Virtual vehicles: how a run grows with their number, and what they cost a real robot.
#include "base/clock.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/flock.h"
#include "bench/race.h"
#include "bench/robot.h"
#include "ghostpool.h"
#include "scene/fields.h"

#include <stdio.h>
#include <sys/mman.h>

typedef struct {
    const char *scene, *duration, *threads;
    double megabytes;
} Run;

static void run_scene(void *context, size_t turn) {
    (void)turn;
    Run *run = context;
    run->megabytes = run_ghostpool(WORDS("run", run->scene, "--fast", "--step", "30ms",
                                         "--duration", run->duration, "--threads", run->threads));
}

static void judge_runs(void) {
    flock_write("1000.yaml", 1000, FLOCK_IMU);
    flock_write("10000.yaml", 10000, FLOCK_IMU);
    flock_write("50000.yaml", 50000, FLOCK_IMU);
    Run runs[] = {{"1000.yaml", "60", "1", 0},
                  {"10000.yaml", "60", "1", 0},
                  {"50000.yaml", "30ms", "1", 0},
                  {"50000.yaml", "10", "1", 0},
                  {"50000.yaml", "10", "0", 0}};
    Contender timed[] = {{.name = "1,000 for 60 s", run_scene, &runs[0]},
                         {.name = "10,000 for 60 s", run_scene, &runs[1]},
                         {.name = "50,000 for one step", run_scene, &runs[2]},
                         {.name = "50,000 for 10 s", run_scene, &runs[3]},
                         {.name = "50,000 for 10 s, a thread for each core", run_scene, &runs[4]}};
    race_in_bursts("`ghostpool run`: IMUs, a 30 ms step, start included", timed, COUNT_OF(timed), 3,
                   1);
    judge("1,000: wall time for 30 s of theirs", timed[0].median / 2, 1, " s");
    judge("1,000: memory", runs[0].megabytes, 200, " MB");
    judge("10,000 against 1,000: time", timed[1].median / timed[0].median, 12, "x");
    judge("10,000 against 1,000: memory", runs[1].megabytes / runs[0].megabytes, 10, "x");
    judge("50,000: start", timed[2].median, 2, " s");
    judge("50,000: wall time for a second of theirs, one thread", timed[3].median / 10, 1, " s");
    judge("50,000: memory for each", runs[3].megabytes * 1000 / 50000, 4, " KB");
}

// A reading every millisecond, so that they fall on every part of a step and of a frame.
static void paced_round_trip(void *robot, size_t turn) {
    double began = clock_now();
    robot_round_trip(robot, turn);
    race_count_as(clock_now() - began);
    clock_sleep_until(began + 0.001);
}

static void judge_staleness(const char *title, const char *link) {
    Robot robot = {.descriptor = open_pty(link + sizeof "pty")};
    race(title, &(Contender){.name = "bridge, native protocol", paced_round_trip, &robot}, 1, 8000);
    robot_require_fused(&robot);
    judge("stale", 100.0 * (double)robot.stale_readings / (double)robot.readings, 0.1, " %");
}

static void race_among_vehicles(void) {
    write_ring_scene("company.yaml", 0, 1);
    flock_append("company.yaml", 20000, FLOCK_IMU);
    start_ghostpool(WORDS("bridge", "company.yaml", "--link", "pty:company"));
    judge_staleness("Eight ranges over a pty, among 20,000 vehicles", "pty:company");
    stop_children();
}

// Takes pictures at 30 Hz for ever, and counts those that showed something.
static void watch_through_camera(const void *counter) {
    enum { WIDTH = 1280, HEIGHT = 720 };
    gpool_client *client = NULL;
    gpool_camera *camera = NULL;
    require(gpool_open(&client, "watched/admin.key", NULL, "w") == GPOOL_OK &&
                gpool_camera_open_vehicle(client, "watcher", NULL, 10, 30, &camera) == GPOOL_OK,
            "opening the camera");
    gpool_frame frame = GPOOL_FRAME_DEFAULTS;
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.pixels = memory_new((size_t)WIDTH * HEIGHT, 3);
    for (;;) {
        double began = clock_now();
        const gpool_frame_result *result = gpool_camera_fuse(camera, &frame);
        *(atomic_size_t *)counter += result && result->virtual_pixels > 0;
        clock_sleep_until(began + 1.0 / 30);
    }
}

static void race_beside_camera(void) {
    write_ring_scene("watched.yaml", 0, 1);
    flock_append("watched.yaml", 1000, FLOCK_IMU);
    FILE *file = fopen("watched.yaml", "ae");
    require(file, "watched.yaml");
    fputs("  - {name: watcher, model: bluerov2, position: [16, -3, 9], rpy: [0, -10, 45],\n"
          "     sensors: [{type: camera, width: 1280, height: 720, fov: 80}]}\n",
          file);
    fclose(file);
    start_ghostpool(WORDS("serve", "--state", "watched", "--listen", "tcp://127.0.0.1:17681"));
    run_ghostpool(WORDS("world", "create", "w", "watched.yaml", "--as", "watched/admin.key"));
    start_ghostpool(
        WORDS("bridge", "--as", "watched/admin.key", "--world", "w", "--link", "pty:beside"));
    atomic_size_t *frames =
        mmap(NULL, sizeof *frames, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(frames != MAP_FAILED, "sharing a counter");
    start_function(watch_through_camera, frames);
    double began = clock_now();
    judge_staleness("The same through a server: 1,000 and a 720p camera", "pty:beside");
    require(*frames > 0, "the camera saw something");
    printf("  the camera gave %.1f frames a second meanwhile\n",
           (double)*frames / (clock_now() - began));
    munmap(frames, sizeof *frames);
}

BENCH_CASE(fleet, "fleet") {
    judge_runs();
}

BENCH_CASE(company, "company") {
    race_among_vehicles();
}

BENCH_CASE(company_camera, "company-camera") {
    race_beside_camera();
}
