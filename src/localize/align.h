// Finds where a robot's own frame lies in the pool, from a log that is short enough for its dead
// reckoning to count as true. A robot that reports no position must have been held still. Metres
// and radians, in the frame that the Pool is in. It allocates, and may take a second.
#ifndef GHOSTPOOL_LOCALIZE_ALIGN_H
#define GHOSTPOOL_LOCALIZE_ALIGN_H

#include "localize/observation.h"
#include "localize/symmetry.h"

enum { MOST_ALTERNATIVES = 8 };

typedef enum {
    ALIGN_OPEN_NOT,
    ALIGN_OPEN_SLIDE,    // along `slide`: only one wall was heard, or parallel ones
    ALIGN_OPEN_ROTATION, // about `pivot`: the pool is round, or all echoes came from one spot
    ALIGN_OPEN_MORE,     // in more than one way
} AlignOpen;

typedef struct {
    Correction correction;   // of the fits that are as good as any, the nearest to the rough start
    double residual;         // RMS of the inliers' ranges
    double inlier_share;     // of the observations that should have met a wall
    Uncertainty uncertainty; // at the first pose. Where the answer is open, about the rough start's

    AlignOpen open; // what is open stays close to the rough start
    Vec3 slide;     // level, of length one
    Vec3 pivot;

    // Other answers that fit as well, the nearest first: by the pool's symmetry, or for want of
    // data. Those that merely lie along what is open are left out.
    size_t alternative_count;
    Correction alternatives[MOST_ALTERNATIVES];
    bool settled_by_start; // the rough start allows the answer, and none of the alternatives
} Alignment;

// `rough` is a guess at the answer, and `doubt` how far off it may be at the first pose. Fails with
// ERROR_INPUT if the pool has no walls, the guess is not sane, or the echoes are too few or do not
// fit the pool.
bool align(const Pool *pool, const Observation *observations, size_t count, Correction rough,
           Uncertainty doubt, Alignment *alignment, Error *error);

#endif
