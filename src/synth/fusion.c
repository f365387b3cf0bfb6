#include "synth/fusion.h"

// Ranges that differ by less than the rounding of a mesh's floats are a tie.
static bool nearer(double a, double b) {
    return a < b - 1e-6;
}

Fused fuse_reading(double real, GhostReading ghost, const FusionRules *rules) {
    if (rules->mode == FUSION_VIRTUAL)
        return (Fused){ghost.ghost, SOURCE_VIRTUAL};
    if (rules->mode == FUSION_OPEN && real > rules->guard && reading_is_hit(real) &&
        real >= ghost.wall.near && real <= ghost.wall.far)
        return (Fused){ghost.ghost, SOURCE_VIRTUAL};
    double limit = real;
    if (isnan(real)) // a blind sensor never becomes a confident "far"
        limit = lesser(rules->recent_hit, rules->has_pool ? ghost.pool : INFINITY);
    if (reading_is_hit(ghost.ghost) && nearer(ghost.ghost, limit))
        return (Fused){ghost.ghost, SOURCE_VIRTUAL};
    return (Fused){real, SOURCE_REAL};
}
