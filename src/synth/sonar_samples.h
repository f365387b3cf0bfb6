// Between a sonar's own samples and the levels that fusion works on (base/sonar.h).
#ifndef GHOSTPOOL_SYNTH_SONAR_SAMPLES_H
#define GHOSTPOOL_SYNTH_SONAR_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t beams, bins;
    bool wide;     // 16 bits in the machine's order, and not 8
    bool by_range; // each range's beams in turn
} SampleOrder;

// A wide sample's level is its high byte.
void samples_to_levels(SampleOrder order, const void *samples, uint8_t *levels);

// Writes the levels that differ from those `before`, so that the other samples keep every bit. With
// NULL it writes them all.
void samples_from_levels(SampleOrder order, const uint8_t *before, const uint8_t *levels,
                         void *samples);

#endif
