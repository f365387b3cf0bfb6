// What the benchmark's cases share. Anything that goes wrong ends the run with a message.
#ifndef GHOSTPOOL_BENCH_BENCH_H
#define GHOSTPOOL_BENCH_BENCH_H

#include "base/error.h"

#include <math.h>
#include <stddef.h>

// `BENCH_CASE(round_trip, "round-trip") { ... }` defines a case and registers it.
void bench_register(const char *name, void (*run)(void));
#define BENCH_CASE(function, name)                                                                 \
    static void bench_##function(void);                                                            \
    __attribute__((constructor)) static void register_##function(void) {                           \
        bench_register(name, bench_##function);                                                    \
    }                                                                                              \
    static void bench_##function(void)

// Ends the run if the condition is false.
void require(bool condition, const char *what);

// The cases run in a scratch folder.
void write_text(const char *path, const char *format, ...) PRINTF_LIKE(2, 3);

// Prints a figure against the most that it may be. A miss sets the exit status.
void judge(const char *what, double figure, double most, const char *unit);
void judge_least(const char *what, double figure, double least, const char *unit);

#endif
