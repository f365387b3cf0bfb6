// What the benchmark's cases share. Anything that goes wrong ends the run with a message.
#ifndef GHOSTPOOL_BENCH_BENCH_H
#define GHOSTPOOL_BENCH_BENCH_H

#include "base/error.h"

#include <math.h>
#include <stddef.h>
#include <sys/types.h>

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

// Children die with the benchmark, or at stop_children. `start_ghostpool` returns once the command
// has said "ready"; `run_ghostpool` waits for it to succeed. The words end with NULL.
pid_t start_function(void (*function)(const void *argument), const void *argument);
pid_t start_ghostpool(const char *const *words);
double run_ghostpool(const char *const *words); // gives its peak memory, in megabytes
void stop_children(void);
void stop_newest_children(size_t count);

// Puts this process, and children started later, on one core or on all.
void pin_to_one_core(bool pinned);

// A pty for a child to serve: returns the far end, in raw mode, and makes `path` lead to the near.
int make_pty(const char *path);
int open_pty(const char *path);

// In megabytes, from /proc/PID/status: "VmRSS:" for all that is resident, "RssAnon:" for its own.
double memory_of(pid_t process, const char *field);
size_t children_of(pid_t parent, pid_t *found, size_t most);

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

// Prints a figure against the most that it may be. A miss sets the exit status.
void judge(const char *what, double figure, double most, const char *unit);
void judge_least(const char *what, double figure, double least, const char *unit);

#endif
