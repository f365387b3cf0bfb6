// What a navigation sensor gets wrong about one quantity, of up to three axes.
#ifndef GHOSTPOOL_VEHICLE_FLAWS_H
#define GHOSTPOOL_VEHICLE_FLAWS_H

#include "base/random.h"

#include <stddef.h>

// In the quantity's own unit. All zero for a perfect sensor.
typedef struct {
    double bias[3];
    double drift;      // the bias wanders by this, as a deviation, times the root of the seconds
    double noise;      // the deviation of each reading
    double dead_zone;  // anything smaller reads as zero
    double resolution; // readings are multiples of this
} Flaws;

// Turns true values into readings, `seconds` after the last. `wander` holds each axis's drift so
// far, and starts at zero.
void flaws_apply(const Flaws *flaws, double seconds, Random *random, double *wander, double *values,
                 size_t count);

#endif
