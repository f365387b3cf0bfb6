// What recording adds to the round trip, and how fast a recording is fused again.
#include "record/recording.h"
#include "base/clock.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "bench/robot.h"
#include "host/offline.h"
#include "record/recorder.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RATE = 10, HOUR = 3600 * RATE, PAIRS = 4, TURNS = 5000 };

// In the order 0 1 1 0, so that neither side gains from its place.
static bool records(size_t index) {
    return (index + 1) / 2 % 2;
}

static void require_whole(const char *path) {
    Error error;
    Recording *recording = recording_open(path, &NOTIFY_STDERR, &error);
    require(recording && !recording->gap && recording->robots[0].samples == TURNS,
            "every sample was recorded");
    recording_close(recording);
    unlink(path);
}

// Two bridges differ by a few percent even when they are alike, so each side has several.
static void compare(bool pinned) {
    pin_to_one_core(pinned);
    char paths[2 * PAIRS][16];
    Robot robots[2 * PAIRS];
    Contender contenders[2 * PAIRS];
    for (size_t i = 0; i < COUNT_OF(robots); i++) {
        char link[16];
        snprintf(link, sizeof link, "pty:robot%zu", i);
        snprintf(paths[i], sizeof paths[i], "%zu.mcap", i);
        start_ghostpool((const char *[]){"bridge", "rays.yaml", "--link", link,
                                         records(i) ? "--record" : NULL, paths[i], NULL});
        robots[i] = (Robot){.descriptor = open_pty(link + sizeof "pty")};
        contenders[i] = (Contender){
            .name = records(i) ? "bridge, recording" : "bridge", robot_round_trip, &robots[i]};
    }
    race(pinned ? "Eight ranges over a pty, on one core" : "Eight ranges over a pty, unpinned",
         contenders, COUNT_OF(contenders), TURNS);
    double sums[2] = {0};
    for (size_t i = 0; i < COUNT_OF(robots); i++) {
        require(robots[i].stale_readings < robots[i].readings / 100, "the readings were fused");
        sums[records(i)] += contenders[i].median;
    }
    judge("recording adds", 100 * (sums[1] / sums[0] - 1), 5, " %");
    stop_children();
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (records(i))
            require_whole(paths[i]);
}

typedef struct {
    const char *path;
    size_t samples;
} Run;

// In a process of its own, since a child's peak memory starts from its parent's.
static void write_run(const void *argument) {
    const Run *run = argument;
    Error error = {0};
    static Offline offline;
    Scene *scene = scene_load("rays.yaml", &error);
    if (!scene || !offline_open(&offline, scene, scene->robots, 1, 1, (Notifier){0}, &error))
        _exit(2);
    RecorderSetup setup = {
        .path = run->path, .origin = "bench", .robot_clock = true, .waits = true};
    Recorder *recorder = recorder_open(&setup, scene, (Notifier){0}, 0, &error);
    require(recorder, error.text);
    size_t track = recorder_add_robot(recorder, scene->robots);
    for (size_t turn = 0; turn < run->samples; turn++) {
        double x = 4 * sin((double)turn / 200);
        Sample sample = {(double)turn / RATE,
                         true,
                         {{x, 0.85 * cos((x - 0.5) * 1.26) - 0.3, 0.75},
                          quat_from_rpy((Vec3){0, 0, (double)turn * DEGREE})},
                         .count = scene->robots->sensor_count};
        for (uint32_t i = 0; i < sample.count; i++)
            sample.readings[i] = (RealReading){.sensor = i, .range = 9.1};
        recorder_sample(recorder, track, offline_fuse(&offline, &sample));
    }
    _exit(!recorder_close(recorder));
}

static void make_run(const Run *run) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        write_run(run);
    int status = 1;
    require(waitpid(child, &status, 0) == child && status == 0, "recording a long run");
}

// Returns the seconds that it took.
static double fuse_run(const Run *run, double *megabytes) {
    make_run(run);
    struct stat file;
    require(stat(run->path, &file) == 0, run->path);
    double start = clock_now();
    *megabytes = run_ghostpool((const char *[]){"fuse", "rays.yaml", run->path, NULL});
    double seconds = clock_now() - start;
    printf("  %2zu h, a file of %5.1f MB: %5.2f s, %.1f MB of memory\n", run->samples / HOUR,
           (double)file.st_size / 1e6, seconds, *megabytes);
    return seconds;
}

BENCH_CASE(recording, "recording") {
    write_ring_scene("rays.yaml", 0, 1);
    compare(true);
    compare(false);
    printf("\nFusing a recording of eight ranges at %d Hz\n", RATE);
    double hour_memory = 0, day_memory = 0;
    judge("an hour takes", fuse_run(&(Run){"hour.mcap", HOUR}, &hour_memory), 2, " s");
    fuse_run(&(Run){"day.mcap", (size_t)10 * HOUR}, &day_memory);
    judge("ten hours' memory against one's", day_memory / hour_memory, 1.1, "x");
}
