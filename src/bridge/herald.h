// Tells the world what only the poolside knows, for those who watch: the links' health, the trial's
// standing and, while there is an audience, the results as the robot got them. Nothing here waits.
#ifndef GHOSTPOOL_BRIDGE_HERALD_H
#define GHOSTPOOL_BRIDGE_HERALD_H

#include "bridge/rigging.h"
#include "bridge/world_line.h"
#include "record/digest.h"
#include "trial/trial.h"

// Start it with only `gauge.since` set.
typedef struct {
    Gauge gauge;
    Health health;
    Digest digest;
    uint64_t told; // samples
    bool audience;
    double due, news_due;
} Herald;

void herald_clear(Herald *herald);
void herald_take(Herald *herald, const Result *result, double now);

// `trial` may be NULL. Sends a report if one is due, and returns when the next is.
typedef struct {
    const Rigging *rigging;
    const Trial *trial;
    const char *state;
} Tidings;

double herald_advance(Herald *herald, WorldLine *world, Tidings tidings, double now);

#endif
