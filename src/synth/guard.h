// The guard: how near a real hit must be for nothing to hide it. It is the poolside's distance, and
// as much more as the robot can swim before it next hears that way. Metres and seconds.
#ifndef GHOSTPOOL_SYNTH_GUARD_H
#define GHOSTPOOL_SYNTH_GUARD_H

#include "base/sample.h"

// How often one sensor listens each way. Set it with rhythm_start.
typedef struct {
    double heard[MOST_PARTS];
    uint32_t sector; // a scanning sonar's, at its last ping
    double entered, turn_time;
} Rhythm;

void rhythm_start(Rhythm *rhythm);

// Notes a reading, and returns the time since the last valid one that way. For a scanning sonar
// that is the time since it last passed.
double rhythm_note(Rhythm *rhythm, const SensorSpec *sensor, const RealReading *reading,
                   double time);

// Never less than `guard`, whatever the other two are.
double guard_widened(double guard, double speed, double blind_time);

#endif
