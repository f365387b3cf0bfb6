// An echo rises within a few centimetres and dies away slowly, so we look for rises, not for peaks.
#include "localize/ping_echoes.h"

#include "synth/paint.h"

#define RISE_LENGTH 0.06 // metres
#define LEAST_RISE 35    // of 255

typedef struct {
    double level, spread;
} Background;

// Echoes only add, so the quieter half of the samples shows the noise alone.
static Background background_of(const uint8_t *samples, size_t count) {
    size_t tally[256] = {0}, below = 0;
    for (size_t i = 0; i < count; i++)
        tally[samples[i]]++;
    int low = 0, median = 0;
    for (; 2 * (below += tally[median]) < count; median++)
        if (6 * below < count)
            low = median + 1;
    return (Background){median, median - low};
}

typedef struct {
    Echoes echoes;
    double rises[MOST_ECHOES];
} Ranking;

static void rank(Ranking *ranking, double range, double rise) {
    size_t place = ranking->echoes.count;
    if (place < MOST_ECHOES)
        ranking->echoes.count++;
    else if (rise <= ranking->rises[--place])
        return;
    for (; place > 0 && ranking->rises[place - 1] < rise; place--) {
        ranking->rises[place] = ranking->rises[place - 1];
        ranking->echoes.ranges[place] = ranking->echoes.ranges[place - 1];
    }
    ranking->rises[place] = rise;
    ranking->echoes.ranges[place] = range;
}

Echoes ping_echoes(const uint8_t *samples, size_t count, double step) {
    Ranking ranking = {0};
    count = count < MOST_PING_SAMPLES ? count : MOST_PING_SAMPLES;
    if (!isfinite(step) || step * (double)count <= RING_DOWN)
        return ranking.echoes;
    size_t after = (size_t)greater(2, RISE_LENGTH / step), before = 2 * after;
    size_t first = (size_t)greater((double)before, ceil(RING_DOWN / step));
    if (first + after > count)
        return ranking.echoes;
    Background background = background_of(samples + first, count - first);
    double least = greater(LEAST_RISE, 2.5 * background.spread);
    int behind = 0, ahead = 0;
    for (size_t i = first - before; i < first + after; i++)
        *(i < first ? &behind : &ahead) += samples[i];
    double sharpest = 0;
    size_t sharpest_at = 0;
    for (size_t i = first; i + after < count; i++) {
        // The receiver is deaf just after the ring-down, and its recovery is no echo.
        double rise = ahead / (double)after - greater(behind / (double)before, background.level);
        if (sharpest > 0 && i > sharpest_at + before) {
            rank(&ranking, (double)sharpest_at * step, sharpest);
            sharpest = 0;
        }
        if (rise > least && rise > sharpest) {
            sharpest = rise;
            sharpest_at = i;
        }
        behind += samples[i] - samples[i - before];
        ahead += samples[i + after] - samples[i];
    }
    if (sharpest > 0)
        rank(&ranking, (double)sharpest_at * step, sharpest);
    return ranking.echoes;
}
