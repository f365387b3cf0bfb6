// The processes that a case starts, their ptys, their cores and their memory.
#ifndef GHOSTPOOL_BENCH_CHILDREN_H
#define GHOSTPOOL_BENCH_CHILDREN_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// Once, before any case, with the path of the program.
void children_begin(const char *ghostpool);

// Children die with the benchmark, or at stop_children. `start_ghostpool` returns once the command
// has said "ready"; `run_ghostpool` waits for it to succeed. The words end with NULL.
pid_t start_function(void (*function)(const void *argument), const void *argument);
pid_t start_ghostpool(const char *const *words);
double run_ghostpool(const char *const *words); // gives its peak memory, in megabytes
const char *said_by(pid_t child); // its standard error; the text lasts until the next call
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

#endif
