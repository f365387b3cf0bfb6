// The machine's clocks, in seconds. Only the thin loops read them; logic is handed a time.
#ifndef GHOSTPOOL_BASE_CLOCK_H
#define GHOSTPOOL_BASE_CLOCK_H

#include <poll.h>
#include <stddef.h>
#include <time.h>

static inline double seconds_of(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Never goes back; its zero means nothing.
double clock_now(void);

// Returns early if a signal arrives.
void clock_sleep_until(double when);

// poll() until clock_now() reaches `when`, which may be INFINITY.
int clock_poll_until(struct pollfd *descriptors, size_t count, double when);

#endif
