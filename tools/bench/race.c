#include "bench/race.h"

#include "base/clock.h"
#include "base/maths.h"
#include "base/memory.h"
#include "bench/bench.h"

#include <stdio.h>

static double counted_as; // below zero unless the turn has said

void race_count_as(double seconds) {
    counted_as = seconds;
}

static double time_turn(const Contender *contender, size_t turn) {
    counted_as = -1;
    double start = clock_now();
    contender->once(contender->context, turn);
    return counted_as < 0 ? clock_now() - start : counted_as;
}

static void print_time(double seconds) {
    printf(seconds < 0.1 ? " %6.0f us" : " %6.0f ms", seconds * (seconds < 0.1 ? 1e6 : 1e3));
}

static double means[16];

double race_mean(size_t who) {
    return means[who];
}

void race_in_bursts(const char *title, Contender *contenders, size_t count, size_t turns,
                    size_t burst) {
    require(count <= COUNT_OF(means), "finding room for the contenders");
    double *times = memory_new(count * turns, sizeof *times);
    for (size_t first = 0; first < turns; first += burst)
        for (size_t who = 0; who < count; who++)
            for (size_t turn = first; turn < first + burst && turn < turns; turn++)
                times[who * turns + turn] = time_turn(&contenders[who], turn);
    printf("\n%-56s %9s %9s %6s\n", title, "median", "99 %", "ratio");
    for (size_t who = 0; who < count; who++) {
        double *own = &times[who * turns], sum = 0;
        size_t counted = 0;
        for (size_t turn = 0; turn < turns; turn++)
            if (!isnan(own[turn]))
                sum += own[counted++] = own[turn];
        Contender *contender = &contenders[who];
        means[who] = sum / (double)counted;
        contender->median = quantile(own, counted, 0.5);
        contender->tail = quantile(own, counted, 0.99);
        printf("  %-54s", contender->name);
        print_time(contender->median);
        print_time(contender->tail);
        printf(" %6.2f\n", contender->median / contenders[0].median);
    }
    free(times);
}

void race(const char *title, Contender *contenders, size_t count, size_t turns) {
    race_in_bursts(title, contenders, count, turns, RACE_BURST);
}
