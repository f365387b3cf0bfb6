// The samples that a replica has answered, on their way to the far world, where they move the
// ghost. They go in batches, so that none is in the way of a reading. It does no I/O of its own.
#ifndef GHOSTPOOL_BRIDGE_AFAR_WAKE_H
#define GHOSTPOOL_BRIDGE_AFAR_WAKE_H

#include "client/session.h"

enum { WAKE_LENGTH = 128 };

// A zeroed one is empty. Sample i is at [i % WAKE_LENGTH].
typedef struct {
    uint64_t first, answered, end;
    uint64_t ids[WAKE_LENGTH];
    bool placed[WAKE_LENGTH];
    SenseRequest samples[WAKE_LENGTH];
    bool broken; // the far ghost must not be swept to the next pose
    double due;
    uint64_t unheard, thinned; // samples that were not sent: in an outage, and as too many
} Wake;

void wake_add(Wake *wake, uint64_t id, const SenseRequest *request);
// A localized robot's sample goes with its poses as the replica corrected them.
void wake_settle(Wake *wake, uint64_t id, const SenseReply *reply);

// Sends a batch if one is due, and returns when the next is. `far` is NULL in an outage.
double wake_advance(Wake *wake, Session *far, double now);

#endif
