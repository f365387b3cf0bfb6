// A pose filter with the record of how well the walls have borne it out. A plain value.
#ifndef GHOSTPOOL_LOCALIZE_HYPOTHESIS_H
#define GHOSTPOOL_LOCALIZE_HYPOTHESIS_H

#include "localize/pose_filter.h"

enum { WALL_BEARINGS = 4 };

// With all but the filter zeroed, it has no record.
typedef struct {
    PoseFilter filter;
    double evidence; // the sum of its verdicts'
    // Recent echoes, by which way the wall runs: a robot that is carried along a pool still agrees
    // with both long walls.
    double expected[WALL_BEARINGS], matched[WALL_BEARINGS];
} Hypothesis;

// `weight`, up to 1, is how much this observation counts in the record. Returns whether it matched
// a wall.
bool hypothesis_observe(Hypothesis *hypothesis, const Walls *walls, const Report *now,
                        const Heard *heard, double weight);

// The share of recent echoes that matched, for the walls that agree least.
double hypothesis_agreement(const Hypothesis *hypothesis);

// The position's deviation in metres, leaving out what the pool's roundness hides for ever.
double hypothesis_spread(const Hypothesis *hypothesis, const Walls *walls);

#endif
