// The fusion table: one real reading and the ghost's give the one that the robot gets.
// docs/fusion.md has the table.
#ifndef GHOSTPOOL_SYNTH_FUSION_H
#define GHOSTPOOL_SYNTH_FUSION_H

#include "base/sample.h"

// How long a real hit goes on limiting what a blind sensor may be told, in seconds.
#define HIT_MEMORY 2.0

typedef struct {
    FusionMode mode;
    bool has_pool;     // without one there is only the water's surface, which limits nothing
    double recent_hit; // the sensor's last real hit if younger than HIT_MEMORY, or INFINITY
    double guard;      // in `open`, no real hit this near is ever hidden
} FusionRules;

Fused fuse_reading(double real, GhostReading ghost, const FusionRules *rules);

#endif
