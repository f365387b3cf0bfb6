// The check before a dive: is every link alive, is the pose fresh, and are the pool's walls where
// the ghost thinks they are?
#ifndef GHOSTPOOL_BRIDGE_PREFLIGHT_H
#define GHOSTPOOL_BRIDGE_PREFLIGHT_H

#include "bridge/rigging.h"

#include <stdio.h>

enum { MOST_COMPARED = 512 };

typedef struct {
    uint64_t readings;
    size_t compared;
    double unheard_wall; // the nearest at which it looked and heard nothing; 0 if none
    double measured[MOST_COMPARED], predicted[MOST_COMPARED]; // the newest
} SensorCheck;

// Start it with only `last_placed` set, to -INFINITY.
typedef struct {
    double last_placed; // the time of the newest result that had a pose, on the caller's clock
    SensorCheck sensors[MOST_SENSORS];
} Preflight;

void preflight_count(Preflight *check, const Result *result, double now);

// Writes what was found since the rigging opened. False if anything is wrong.
bool preflight_report(const Preflight *check, const Rigging *rigging, bool has_world, double now,
                      FILE *output);

#endif
