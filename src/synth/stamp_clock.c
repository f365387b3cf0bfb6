#include "synth/stamp_clock.h"

#include "base/maths.h"

// Messages of one instant come together. A stamp that is repeated later says nothing.
static const double SAME_BURST = 0.01;
static const double OLDEST_READING = 5;

StampClock stamp_clock_start(double wrap) {
    return (StampClock){.sync = clock_sync_start(wrap), .stamp = NAN};
}

ClockReading stamp_clock_read(StampClock *clock, double stamp, double now) {
    if (stamp == clock->stamp)
        return (ClockReading){now < clock->arrived + SAME_BURST ? clock->time : now, false};
    bool was_late = clock->sync.late;
    ClockReading reading = clock_sync_add(&clock->sync, stamp, now);
    clock->stamp = stamp;
    clock->arrived = now;
    clock->time = reading.time;
    return (ClockReading){reading.time, reading.rebooted && was_late};
}

double stamp_clock_age(StampClock *clock, double stamp, double now) {
    return lesser(now - stamp_clock_read(clock, stamp, now).time, OLDEST_READING);
}
