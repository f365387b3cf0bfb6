// Times several ways of doing one thing against each other.
#ifndef GHOSTPOOL_BENCH_RACE_H
#define GHOSTPOOL_BENCH_RACE_H

#include <stddef.h>

// One way of doing the thing that is timed.
typedef struct {
    const char *name;
    void (*once)(void *context, size_t turn);
    void *context;
    double median, tail; // seconds; the tail is the 99th percentile
} Contender;

// Times `turns` calls of each, in short bursts by turns so that all meet the same machine, and
// prints them beside the first.
void race(const char *title, Contender *contenders, size_t count, size_t turns);
enum { RACE_BURST = 100 };
void race_in_bursts(const char *title, Contender *contenders, size_t count, size_t turns,
                    size_t burst);
// For a turn that times itself; NaN leaves it out.
void race_count_as(double seconds);
// The mean turn of a contender in the last race.
double race_mean(size_t who);

#endif
