// One beam of a range finder, as the ghost reads it.
#ifndef GHOSTPOOL_MANAGERS_SONAR_FINDER_H
#define GHOSTPOOL_MANAGERS_SONAR_FINDER_H

#include "base/sense.h"
#include "geometry/beam.h"

// It borrows what it points to.
typedef struct {
    const Surroundings *surroundings;
    const Pool *pool; // the robot's
    FusionMode fusion;
    Uncertainty doubt; // of the pose
    double min;
    const Noise *noise;
} Finder;

// `seed` is this reading's own. `heard` becomes the echo before noise.
GhostReading finder_read(const Finder *finder, Beam beam, uint64_t seed, Echo *heard);

// Its last part alone: the reading for an echo at this range, or at INFINITY for none.
double finder_measure(const Finder *finder, double max, uint64_t seed, double range);

#endif
