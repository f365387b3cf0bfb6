// Crowds of modems under `ghostpool run`, each broadcasting once a minute.
#include "base/clock.h"
#include "bench/bench.h"
#include "bench/children.h"

#include <math.h>
#include <stdio.h>

enum { SECONDS = 300, ROUNDS = 3 };

#define EVEN_WATER "{sound_speed: 1500}"
#define THERMOCLINE "{salinity: 35, temperature: {surface: 20, deep: 8, depth: 30, thickness: 20}}"

// A group is a square of 1,300 m, and the groups are 20 km apart.
static void write_scene(const char *path, int groups, int count, const char *water,
                        const char *modem) {
    FILE *file = fopen(path, "we");
    require(file, "cannot write a scene");
    fprintf(file, "format: 1\nwater: %s\nseabed: {depth: 100}\nrobots:\n", water);
    for (int i = 0; i < 2 * groups; i++)
        fprintf(
            file,
            "  - {name: g%d, model: kinematic, count: %d, spacing: %g, position: [%d, %d, %d],\n"
            "     sensors: [{type: modem, %s}],\n"
            "     commands: [{at: 0, every: 60, send: {bytes: 32, jitter: 60}}]}\n",
            i, count / 2, 1300 / ceil(sqrt(count / 2.0)), i / 2 / 10 * 20000, i / 2 % 10 * 20000,
            i % 2 ? 50 : 10, modem);
    require(fclose(file) == 0, "cannot write a scene");
}

static double seconds_for(int groups, int count, const char *water, const char *modem) {
    write_scene("modems.yaml", groups, count, water, modem);
    char duration[16];
    snprintf(duration, sizeof duration, "%d", SECONDS);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_now();
        run_ghostpool(
            (const char *[]){"run", "modems.yaml", "--fast", "--duration", duration, NULL});
        least = fmin(least, clock_now() - start);
    }
    printf("  %3d x %3d modems, %-26s %6.0f times real time\n", groups, count, modem,
           SECONDS / least);
    return least;
}

BENCH_CASE(modems, "modems") {
    const char *simple = "bitrate: 1000, range: 3000";
    pin_to_one_core(true);
    puts("Modems in range of each other, each broadcasting 32 bytes a minute");
    double one = seconds_for(1, 500, EVEN_WATER, simple);
    double full = seconds_for(1, 500, THERMOCLINE, "preset: delphis");
    double four = seconds_for(4, 500, EVEN_WATER, simple);
    double few = seconds_for(10, 20, EVEN_WATER, simple);
    double many = seconds_for(100, 20, EVEN_WATER, simple);
    judge("500 modems, for 100 s", 100 * one / SECONDS, 1, "s");
    judge("the same with bit errors, through a thermocline", 100 * full / SECONDS, 1, "s");
    judge("4 groups of 500 against 1", four / one, 4 * 1.5, "x");
    judge("100 groups of 20 against 10", many / few, 10 * 1.5, "x");
    pin_to_one_core(false);
}
