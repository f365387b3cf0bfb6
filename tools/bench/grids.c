// How long a scene with a large seabed takes from start to finish, and how much memory.
#include "base/clock.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    double seconds, megabytes;
} Cost;

// ESRI ASCII, the slowest of the formats to read, in degrees, which must all be projected.
static void write_grid(const char *path, int side) {
    FILE *file = fopen(path, "we");
    require(file, "writing a grid");
    fprintf(file, "ncols %d\nnrows %d\nxllcorner 12\nyllcorner 55\ncellsize %.12f\n", side, side,
            1.0 / side);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            fprintf(file, "-%d.%d%c", 20 + (row * 7 + column * 3) / 64 % 60, (row ^ column) % 10,
                    column + 1 < side ? ' ' : '\n');
    require(fclose(file) == 0, "writing a grid");
}

static Cost load(const char *scene) {
    double start = clock_now();
    double megabytes = run_ghostpool((const char *[]){"check", scene, NULL});
    return (Cost){clock_now() - start, megabytes};
}

BENCH_CASE(grids, "grids") {
    const char *scene = "format: 1\norigin: {lat: 55.5, lon: 12.5}\nseabed: {file: ";
    write_grid("small.asc", 2000);
    write_grid("large.asc", 6325);
    write_text("small.yaml", "%ssmall.asc}\n", scene);
    write_text("large.yaml", "%slarge.asc}\n", scene);
    double small[4], large[2];
    Cost one = {0}, ten = {0};
    for (size_t turn = 0; turn < COUNT_OF(large); turn++) {
        small[2 * turn] = load("small.yaml").seconds;
        large[turn] = (ten = load("large.yaml")).seconds;
        small[2 * turn + 1] = (one = load("small.yaml")).seconds;
    }
    unlink("small.asc");
    unlink("large.asc");
    one.seconds = (small[0] + small[1] + small[2] + small[3]) / 4;
    ten.seconds = (large[0] + large[1]) / 2;
    printf("\nA seabed from a grid file\n");
    judge("2,000 by 2,000 cells: time to load", one.seconds, 5, "s");
    judge("2,000 by 2,000 cells: peak memory", one.megabytes, 1000, "MB");
    judge("ten times the cells: time", ten.seconds / one.seconds, 12, "times");
    judge("ten times the cells: peak memory", ten.megabytes / one.megabytes, 12, "times");
}
