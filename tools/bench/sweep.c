// What a sweep adds to its runs, and what it gains from more cores.
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"

#include <stdio.h>

enum { SEEDS = 10, TURNS = 3 };

static void run_each(void *context, size_t turn) {
    (void)context, (void)turn;
    for (int i = 1; i <= SEEDS; i++) {
        char seed[16];
        snprintf(seed, sizeof seed, "%d", i);
        run_ghostpool((const char *[]){"run", "narrows", "checks={within: 1000}", "--fast",
                                       "--duration=300", "--seed", seed, NULL});
    }
}

static void sweep_all(void *jobs, size_t turn) {
    (void)turn;
    char seeds[16];
    snprintf(seeds, sizeof seeds, "%d", SEEDS);
    run_ghostpool((const char *[]){"sweep", "narrows", "checks={within: 1000}", "--overwrite",
                                   "--duration=300", "--seeds", seeds, jobs, NULL});
}

BENCH_CASE(sweep, "sweep") {
    pin_to_one_core(false);
    Contender contenders[] = {{.name = "run, one after another", run_each, NULL},
                              {.name = "sweep, one at a time", sweep_all, "--jobs=1"},
                              {.name = "sweep, on every core", sweep_all, "--jobs=0"}};
    race("10 runs of 300 s", contenders, COUNT_OF(contenders), TURNS);
    judge("a sweep on one core takes", contenders[1].median / contenders[0].median, 1.3, "x");
}
