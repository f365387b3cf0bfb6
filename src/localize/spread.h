// Where to try next, for searches that must be repeatable.
#ifndef GHOSTPOOL_LOCALIZE_SPREAD_H
#define GHOSTPOOL_LOCALIZE_SPREAD_H

#include "base/maths.h"

// Points of the unit cube that stay evenly spread, however many are taken. Number 0 is its middle.
static inline Vec3 spread_point(unsigned number) {
    return (Vec3){fmod(0.5 + number * 0.8191725134, 1), fmod(0.5 + number * 0.6710436067, 1),
                  fmod(0.5 + number * 0.5497004779, 1)};
}

#endif
