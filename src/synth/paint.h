// Puts a ghost's echo into the samples of a real ping, whose levels run from 0 to 255.
#ifndef GHOSTPOOL_SYNTH_PAINT_H
#define GHOSTPOOL_SYNTH_PAINT_H

#include "base/sample.h"

// For this many metres the transmitter is still ringing. Those samples are never dimmed.
#define RING_DOWN 0.25

// A real echo stands this far above the water's noise.
enum { LEAST_ECHO = 50 };

enum { MOST_PAINTED_SAMPLES = 1226 };

typedef struct {
    double start, spacing; // metres: the first sample's range, and the step to the next
    double pulse;          // metres of range that the pulse covers
    double gain;           // 1 for the lowest setting
    bool ghost_alone;      // takes out every real echo
} PingSettings;

// Each part brightens the samples from its near range to a pulse beyond its far one, and takes its
// share from the real echoes behind it. Real echoes in front of it stay.
void paint_echo(uint8_t *levels, size_t count, const GhostEcho *echo, const PingSettings *settings);

// Takes out the echoes that begin in these stretches. The first is the wall's, and if it holds an
// echo all behind it goes too. No sample within `guard` metres, or in the ring-down, is changed.
void erase_pool(uint8_t *levels, size_t count, const Stretch *stretches, size_t stretch_count,
                double guard, const PingSettings *settings);

// Both, for a scanning sonar's result. A thing may cast a full shadow and yet be too dull to be
// heard, so no shadow dims a sample within the guard.
void paint_result(uint8_t *levels, size_t count, const Result *result,
                  const PingSettings *settings);

// The range at which the first strong echo beyond the ring-down begins, or READING_CLEAR.
double ping_first_echo(Ping ping);

#endif
