// The viewer's frame rate with software OpenGL, beside that of an empty scene.
#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "bench/bench.h"
#include "bench/children.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THINGS = 1000 };

static double seconds_a_frame(const char *scene) {
    char own[PATH_MAX] = "";
    require(readlink("/proc/self/exe", own, sizeof own - 1) > 0, "finding the program");
    char *program = path_beside(own, "ghostpool");
    char *words[] = {program, "view", (char *)scene, "--measure", "4", "--size", "1280x720", NULL};
    char *environment[] = {"LIBGL_ALWAYS_SOFTWARE=1", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "rate", O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    int status = -1;
    require(posix_spawn(&child, program, &actions, NULL, words, environment) == 0 &&
                waitpid(child, &status, 0) == child && status == 0,
            "running the viewer");
    posix_spawn_file_actions_destroy(&actions);
    Error error;
    size_t size = 0;
    char *said = memory_checked(file_read("rate", 4096, &size, &error));
    printf("  %-11s %s", scene, said);
    double rate = strtod(said, NULL);
    free(said);
    free(program);
    return 1 / rate;
}

// They fill the view, from a few pixels across to a few dozen.
static void write_shoal(const char *path) {
    static const char *const shapes[] = {"sphere, radius: 0.5", "box, size: [1.4, 0.6, 0.5]",
                                         "cylinder, radius: 0.4, height: 1.2"};
    FILE *scene = memory_checked(fopen(path, "we"));
    Random random = {1};
    fputs("format: 1\nseabed: {depth: 12}\nobstacles:\n", scene);
    for (size_t i = 0; i < THINGS; i++) {
        double x = random_between(&random, -30, 30), y = random_between(&random, -20, 20);
        double z = random_between(&random, 1, 11);
        fprintf(scene, "  - {shape: %s, speed: 1, waypoints: [[%g, %g, %g], [%g, %g, %g]]}\n",
                shapes[i % COUNT_OF(shapes)], x, y, z, x + 5, y + 3, z);
    }
    fclose(scene);
}

static const char FLEET[] = "format: 1\nseabed: {depth: 12}\nrobots:\n"
                            "  - {name: rov, model: bluerov2, count: 500, spacing: 2, speed: 0.3,\n"
                            "     position: [0, 0, 3]}\n"
                            "  - {name: auv, model: remus100, count: 500, spacing: 2.2, speed: 1,\n"
                            "     position: [0, 0, 8]}\n";

static const char SITE[] =
    "format: 1\nwaves: {height: 2, period: 9}\nwater: {current: [0.3, 0, 0]}\n"
    "seabed: {depth: 60, size: [2000, 2000], cell: 1, roughness: 6}\n";

BENCH_CASE(viewer, "viewer") {
    pin_to_one_core(false);
    puts("The viewer, with software OpenGL and no display");
    write_text("empty.yaml", "format: 1\n");
    write_shoal("shoal.yaml");
    write_text("fleet.yaml", FLEET);
    write_text("site.yaml", SITE);
    double fleet = seconds_a_frame("fleet.yaml"), site = seconds_a_frame("site.yaml");
    double empty = seconds_a_frame("empty.yaml"), shoal = seconds_a_frame("shoal.yaml");
    start_ghostpool((const char *[]){"demo", "--headless", NULL});
    double demo = seconds_a_frame("demo");
    stop_children();
    printf("  a frame of the demo takes %.1f times an empty scene's, and one of the shoal %.1f\n",
           demo / empty, shoal / empty);
    judge("a frame of the running demo", 1000 * demo, 1000.0 / 30, " ms");
    judge("a frame of 1,000 moving things", 1000 * shoal, 1000.0 / 15, " ms");
    judge("a frame of 1,000 vehicles", 1000 * fleet, 1000.0 / 15, " ms");
    judge("a frame of a 2,000 x 2,000 seabed", 1000 * site, 1000.0 / 15, " ms");
}
