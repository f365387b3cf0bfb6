// A robot's recent results, boiled down for those who watch it. `now` is the caller's clock.
#ifndef GHOSTPOOL_RECORD_DIGEST_H
#define GHOSTPOOL_RECORD_DIGEST_H

#include "record/moment.h"
#include "world/activity.h"

enum { DIGEST_SAMPLES = 64, LARGEST_DIGEST_SAMPLE = 13500 };

// The newest samples, packed. A zeroed one is ready.
typedef struct {
    uint64_t count; // sample i is at samples[i % DIGEST_SAMPLES]
    ProtobufCBinaryData samples[DIGEST_SAMPLES];
    // Private.
    size_t capacities[DIGEST_SAMPLES];
    double pose_due, beam_due[128];
    unsigned flags;
} Digest;

void digest_clear(Digest *digest);

// Keeps every ping and every change of state, and each beam up to 40 times a second.
void digest_add(Digest *digest, const Result *result, double now);
void digest_add_packed(Digest *digest, ProtobufCBinaryData sample);

// Lists the newest of those from number `first` on, oldest first, as far as they fit in `budget`
// bytes. They are borrowed until the next is added.
size_t digest_since(const Digest *digest, uint64_t first, size_t budget,
                    ProtobufCBinaryData list[DIGEST_SAMPLES]);

// Counts results for their Health. Start it with only `since` set.
typedef struct {
    double since;
    uint64_t samples, readings, stale;
    double waited, worst;
    const char *state; // of the newest
} Gauge;

void gauge_add(Gauge *gauge, const Result *result);

// If a second has passed, sets the rates and the state, starts again, and is true.
bool gauge_read(Gauge *gauge, Health *health, double now);

#endif
