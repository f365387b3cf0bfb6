// When a source measured what it has just sent, on the local clock. It is a ClockSync that also
// copes with a source whose stamps stand still. Seconds; a plain value.
#ifndef GHOSTPOOL_SYNTH_STAMP_CLOCK_H
#define GHOSTPOOL_SYNTH_STAMP_CLOCK_H

#include "synth/clock_sync.h"

typedef struct {
    ClockSync sync;
    double stamp, arrived, time; // of the last message with a new stamp
} StampClock;

StampClock stamp_clock_start(double wrap);

// Never after `now`. `rebooted` is set only for a restart that a silence hid: stamps that go back
// are for the caller to judge, and a clock that is set forward is no restart.
ClockReading stamp_clock_read(StampClock *clock, double stamp, double now);

// How long before `now` that was, for a sensor's reading.
double stamp_clock_age(StampClock *clock, double stamp, double now);

#endif
