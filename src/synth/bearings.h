// What a synthesizer remembers of the world's corrections to its robot's pose, so that a world
// that starts again can go on from there. Times are the samples'.
#ifndef GHOSTPOOL_SYNTH_BEARINGS_H
#define GHOSTPOOL_SYNTH_BEARINGS_H

#include "base/error.h"
#include "base/sample.h"

typedef struct {
    Prior prior;
    bool known; // the world has answered since the robot was last placed
    Whereabouts where;
    double time;
    bool told_found, told_lost, told_round;
    // Of the corrected pose, for a robot that reports no position.
    double speed, paced_at;
    Vec3 paced_from;
} Bearings;

// The reported pose begins afresh, so no correction applies to it.
void bearings_reset(Bearings *bearings);

// The last correction, with the doubt that it has gathered by `time`.
Prior bearings_prior(const Bearings *bearings, double time);

// Tells the notifier when the robot is found or lost.
void bearings_take(Bearings *bearings, const Whereabouts *where, double time,
                   const Notifier *notifier);

// Corrects a result's reported pose by what is known, and says how well.
void bearings_apply(const Bearings *bearings, Result *result);

#endif
