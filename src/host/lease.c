#include "host/lease.h"

#include "base/clock.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <sys/timerfd.h>
#include <unistd.h>

double lease_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return seconds_of(now);
}

int lease_open(void) {
    return timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC);
}

void lease_extend(int lease, double until) {
    struct itimerspec end = {.it_value = {(time_t)until, (long)(fmod(until, 1) * 1e9)}};
    timerfd_settime(lease, TFD_TIMER_ABSTIME, &end, NULL);
}

// It never reads the timer, which so stays readable for every other world.
static void *wait_for_the_end(void *timer) {
    while (poll(timer, 1, -1) <= 0)
        continue;
    kill(getpid(), SIGTERM);
    clock_sleep_until(clock_now() + LEASE_GRACE);
    kill(getpid(), SIGKILL);
    return NULL;
}

void lease_obey(int lease) {
    static struct pollfd timer;
    timer = (struct pollfd){lease, POLLIN, 0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, wait_for_the_end, &timer) == 0)
        pthread_detach(thread);
    else
        kill(getpid(), SIGKILL);
}
