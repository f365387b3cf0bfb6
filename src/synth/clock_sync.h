// Maps one source's time stamps to the local clock, from when its messages arrive. A message can be
// late but never early, so the line under the quickest ones gives the offset and the drift. The
// delay that even they have cannot be seen, and counts as offset. Seconds; a plain value.
#ifndef GHOSTPOOL_SYNTH_CLOCK_SYNC_H
#define GHOSTPOOL_SYNTH_CLOCK_SYNC_H

#include <stdbool.h>
#include <stddef.h>

// After how long a 32-bit counter starts again.
#define CLOCK_WRAP_MILLISECONDS 4294967.296
#define CLOCK_WRAP_MICROSECONDS 4294.967296
#define CLOCK_NEVER_WRAPS 0.0

enum { CLOCK_SPANS = 32 };

typedef struct {
    double source, arrival; // the source's time is unwrapped
} ClockPair;

typedef struct {
    double wrap;
    double drift;    // local seconds gained in one of the source's: positive if that runs slow
    double offset;   // local less source, at the latest stamp
    double bearable; // steady lateness beyond this is a step; the caller may lower it from a second
    // The rest is private.
    size_t count;
    ClockPair quickest[CLOCK_SPANS]; // one from each span of a few seconds, the oldest first
    double span_start, first_arrival;
    ClockPair latest;
    bool late;
    ClockPair late_since;
} ClockSync;

typedef struct {
    double time;   // on the local clock, and never after the arrival
    bool rebooted; // the source's clock was set or began again, and so has this estimate
} ClockReading;

ClockSync clock_sync_start(double wrap);

// Arrivals are finite and in order. A stamp that is not finite is taken as its arrival, and teaches
// nothing. A step of over a second in the source's clock is a reboot: at once if the stamps go back
// or come early, and after two seconds of steady lateness if a silence hid the step.
ClockReading clock_sync_add(ClockSync *sync, double stamp, double arrival);

#endif
