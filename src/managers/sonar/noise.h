// What a range finder makes of a true range.
#ifndef GHOSTPOOL_MANAGERS_SONAR_NOISE_H
#define GHOSTPOOL_MANAGERS_SONAR_NOISE_H

#include "base/sense.h"

// A reading, as in base/sense.h. `range` is INFINITY for no echo. The seed decides the noise.
double sonar_as_measured(const SensorSpec *sensor, uint64_t seed, double range);

#endif
