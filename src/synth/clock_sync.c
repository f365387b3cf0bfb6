#include "synth/clock_sync.h"

#include "base/maths.h"

#include <string.h>

#define SPAN 4.0
#define MOST_DRIFT 0.005 // a ceramic resonator's; a crystal is a hundred times better
#define LEAST_STEP 1.0   // less is reordering or jitter
#define LONGEST_LATENESS 2.0
#define SETTLING 2.0 // before this, an early stamp only shows that the first ones had queued

enum { SPANS_FOR_DRIFT = 4 };

ClockSync clock_sync_start(double wrap) {
    return (ClockSync){.wrap = wrap, .bearable = LEAST_STEP};
}

static double delay_of(ClockPair pair) {
    return pair.arrival - pair.source;
}

static double unwrapped(const ClockSync *sync, double stamp, double now) {
    double expected = now - delay_of(sync->latest);
    return sync->wrap > 0 ? stamp + sync->wrap * round((expected - stamp) / sync->wrap) : stamp;
}

static double local_time(const ClockSync *sync, double source) {
    return source + sync->offset + sync->drift * (source - sync->latest.source);
}

// The slope of the pairs' lower hull at their middle: the line under them all that is nearest.
static double hull_slope(const ClockPair *pairs, size_t count) {
    double middle = (pairs[0].source + pairs[count - 1].source) / 2, lowest = INFINITY, best = 0;
    for (size_t i = 0; i < count && pairs[i].source < middle; i++) {
        for (size_t j = count - 1; j > i && pairs[j].source >= middle; j--) {
            double slope =
                (delay_of(pairs[j]) - delay_of(pairs[i])) / (pairs[j].source - pairs[i].source);
            double height = delay_of(pairs[i]) + slope * (middle - pairs[i].source);
            if (height < lowest) {
                lowest = height;
                best = slope;
            }
        }
    }
    return best;
}

static void remember(ClockSync *sync, ClockPair pair) {
    if (sync->count > 0 && pair.source < sync->span_start + SPAN) {
        ClockPair *kept = &sync->quickest[sync->count - 1];
        if (delay_of(pair) - delay_of(*kept) < sync->drift * (pair.source - kept->source))
            *kept = pair;
        return;
    }
    if (sync->count == CLOCK_SPANS)
        memmove(sync->quickest, sync->quickest + 1, --sync->count * sizeof pair);
    sync->quickest[sync->count++] = pair;
    sync->span_start = pair.source;
}

static void fit(ClockSync *sync) {
    if (sync->count >= SPANS_FOR_DRIFT)
        sync->drift = clamp(hull_slope(sync->quickest, sync->count), -MOST_DRIFT, MOST_DRIFT);
    sync->offset = INFINITY;
    for (size_t i = 0; i < sync->count; i++) {
        ClockPair pair = sync->quickest[i];
        sync->offset = lesser(sync->offset,
                              delay_of(pair) + sync->drift * (sync->latest.source - pair.source));
    }
}

// A backlog is late too, but it catches up, where a clock that was set back stays as late as it is.
static bool stays_late(ClockSync *sync, ClockPair pair, bool late) {
    bool steady = sync->late && fabs(delay_of(pair) - delay_of(sync->late_since)) < LEAST_STEP / 4;
    if (!steady)
        sync->late_since = pair;
    sync->late = late;
    return late && pair.arrival - sync->late_since.arrival >= LONGEST_LATENESS;
}

static bool has_stepped(ClockSync *sync, ClockPair pair) {
    double lateness = pair.arrival - local_time(sync, pair.source);
    double allowed = LEAST_STEP + MOST_DRIFT * (pair.arrival - sync->latest.arrival);
    bool settled = pair.arrival - sync->first_arrival > SETTLING;
    return pair.source < sync->latest.source - LEAST_STEP || (settled && lateness < -allowed) ||
           stays_late(sync, pair, lateness > lesser(sync->bearable, LEAST_STEP));
}

ClockReading clock_sync_add(ClockSync *sync, double stamp, double arrival) {
    if (!isfinite(stamp))
        return (ClockReading){arrival, false};
    ClockPair pair = {unwrapped(sync, stamp, arrival), arrival};
    bool rebooted = sync->count > 0 && has_stepped(sync, pair);
    if (rebooted || sync->count == 0) {
        *sync =
            (ClockSync){.wrap = sync->wrap, .bearable = sync->bearable, .first_arrival = arrival};
        pair.source = stamp;
    }
    sync->latest = pair;
    remember(sync, pair);
    fit(sync);
    return (ClockReading){lesser(local_time(sync, pair.source), arrival), rebooted};
}
