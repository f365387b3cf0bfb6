#include "base/clock.h"

#include <math.h>
#include <time.h>

double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds_of(now);
}

void clock_sleep_until(double when) {
    clock_poll_until(NULL, 0, when);
}

int clock_poll_until(struct pollfd *descriptors, size_t count, double when) {
    if (when == INFINITY)
        return ppoll(descriptors, count, NULL, NULL);
    double wait = fmax(0, when - clock_now());
    struct timespec timeout = {(time_t)wait, (long)((wait - floor(wait)) * 1e9)};
    return ppoll(descriptors, count, &timeout, NULL);
}
