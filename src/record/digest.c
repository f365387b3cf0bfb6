#include "record/digest.h"

#include "base/memory.h"
#include "world/replica.h"

#include <string.h>

static const double SHORTEST_GAP = 0.025;

void digest_clear(Digest *digest) {
    for (size_t i = 0; i < DIGEST_SAMPLES; i++)
        free(digest->samples[i].data);
    *digest = (Digest){0};
}

static uint8_t *make_room(Digest *digest, size_t size) {
    size_t slot = digest->count++ % DIGEST_SAMPLES;
    ProtobufCBinaryData *sample = &digest->samples[slot];
    sample->len = size;
    return sample->data = memory_reserve(sample->data, &digest->capacities[slot], size + 1, 1);
}

static double *due_of(Digest *digest, const FusedReading *reading) {
    return &digest
                ->beam_due[(reading->sensor * 37 + reading->aim.part) % COUNT_OF(digest->beam_due)];
}

// A sensor's first reading stands for the rest, or a ring would take up other sensors' turns.
static bool leads(const Result *result, size_t index) {
    return index == 0 || result->readings[index - 1].sensor != result->readings[index].sensor;
}

static bool is_news(Digest *digest, const Result *result, double now) {
    unsigned flags = (unsigned)result->contact | (unsigned)result->wall_warning << 1 |
                     (unsigned)result->fusion_off << 2 | (unsigned)result->stale << 3;
    bool news = flags != digest->flags || result->jumped || result->ping.count > 0 ||
                result->echo.count > 0 || now >= digest->pose_due;
    for (size_t i = 0; !news && i < result->count; i++)
        news = leads(result, i) && now >= *due_of(digest, &result->readings[i]);
    digest->flags = flags;
    return news;
}

void digest_add(Digest *digest, const Result *result, double now) {
    if (!is_news(digest, result, now))
        return;
    digest->pose_due = now + SHORTEST_GAP;
    for (size_t i = 0; i < result->count; i++)
        if (leads(result, i))
            *due_of(digest, &result->readings[i]) = now + SHORTEST_GAP;
    MomentDraft draft;
    const Gpool__Record__Sample *message = draft_moment(&draft, result);
    size_t size = gpool__record__sample__get_packed_size(message);
    if (size <= LARGEST_DIGEST_SAMPLE)
        gpool__record__sample__pack(message, make_room(digest, size));
}

void digest_add_packed(Digest *digest, ProtobufCBinaryData sample) {
    if (sample.len > 0 && sample.len <= LARGEST_DIGEST_SAMPLE)
        memcpy(make_room(digest, sample.len), sample.data, sample.len);
}

size_t digest_since(const Digest *digest, uint64_t first, size_t budget,
                    ProtobufCBinaryData list[DIGEST_SAMPLES]) {
    size_t count = 0;
    for (; count < DIGEST_SAMPLES && first + count < digest->count; count++) {
        size_t size = digest->samples[(digest->count - count - 1) % DIGEST_SAMPLES].len;
        if (size > budget)
            break;
        budget -= size;
    }
    for (size_t i = 0; i < count; i++)
        list[i] = digest->samples[(digest->count - count + i) % DIGEST_SAMPLES];
    return count;
}

static const char *state_of(const Result *result) {
    static const char *const states[STALE_CAUSES] = {"fusing", "NO POSE", "NO POSE", "NO WORLD",
                                                     "LATE",   "LATE",    "LOST"};
    return result->wall_warning ? "REAL WALL"
           : result->fusion_off ? "FUSION OFF"
                                : states[result->stale];
}

void gauge_add(Gauge *gauge, const Result *result) {
    gauge->samples++;
    gauge->readings += result->count;
    gauge->stale += result->stale != STALE_NOT;
    gauge->waited += result->waited;
    gauge->worst = greater(gauge->worst, result->waited);
    gauge->state = state_of(result);
}

bool gauge_read(Gauge *gauge, Health *health, double now) {
    double span = now - gauge->since, samples = greater(1, (double)gauge->samples);
    if (span < 1)
        return false;
    SHOWN_TEXT(health->state, gauge->state ? gauge->state : "SILENT");
    health->sample_rate = (double)gauge->samples / span;
    health->reading_rate = (double)gauge->readings / span;
    health->stale = (double)gauge->stale / samples;
    health->latency = gauge->waited / samples;
    health->worst_latency = gauge->worst;
    *gauge = (Gauge){.since = now};
    return true;
}
