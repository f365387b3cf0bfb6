// Sets one observation against the wall that it should have heard from a supposed pose.
#ifndef GHOSTPOOL_LOCALIZE_WALL_MATCH_H
#define GHOSTPOOL_LOCALIZE_WALL_MATCH_H

#include "localize/clutter.h"
#include "localize/symmetry.h"

typedef struct {
    const Pool *pool; // borrowed
    Symmetry symmetry;
} Walls;

typedef struct {
    bool expected;   // false if there is no wall that would echo; then the rest is unset
    double range;    // metres
    double variance; // of an echo about that range, had the pose been right
    Vec3 slope;      // of the range, by the body's x, y and (as z) heading
    Vec3 normal;     // the wall's, out of the water
} WallMatch;

// `body` must be sane. The less sure it is, the more a corner nearby adds to the variance. Casts a
// dozen rays or fewer, however fine the pool's mesh is.
WallMatch wall_match(const Walls *walls, const Observation *observation, Pose body,
                     Uncertainty doubt);

// The odds given where a wall could not have been heard. Below 1, so that it never pays to be
// there.
#define NO_NEWS 0.5

// Each echo may be the wall, or none may. These are averages over the outcomes, by their odds.
typedef struct {
    double match;              // the chance that one of the echoes is the wall, and can be trusted
    double miss, miss_squared; // echo less expected range, counting 0 where none is the wall
    double evidence;           // the logarithm of how much likelier the echoes are than as clutter
    bool masked;               // an echo is where the wall should be, but so is much clutter
} Blend;

Blend blend_echoes(const Heard *heard, double expected, double variance);

#endif
