#include "managers/sonar/finder.h"

#include "base/random.h"
#include "managers/sonar/explain.h"

double finder_measure(const Finder *finder, double max, uint64_t seed, double range) {
    const Noise *noise = finder->noise;
    Random random = {seed};
    if (random_between(&random, 0, 1) < noise->dropout)
        return READING_INVALID;
    if (range == INFINITY)
        return READING_CLEAR;
    if (range <= finder->min) // too close is never clear, and noise does not move it away
        return finder->min;
    if (noise->sigma > 0)
        range += noise->sigma * random_normal(&random);
    if (noise->resolution > 0)
        range = round(range / noise->resolution) * noise->resolution;
    return range >= max ? READING_CLEAR : greater(range, finder->min);
}

static Echo nearer(Echo a, Echo b) {
    return b.range < a.range ? b : a;
}

GhostReading finder_read(const Finder *finder, Beam beam, uint64_t seed, Echo *heard) {
    // Fusion is told where the pool is, whether or not it would echo from there.
    Echo pool = beam_find_pool(&beam, finder->pool);
    bool open = finder->fusion == FUSION_OPEN, hears_pool = finder->fusion == FUSION_VIRTUAL;
    Stretch wall =
        open ? explain_hit(beam, finder->pool, finder->doubt, finder->noise->sigma) : (Stretch){0};
    const Pool *screen = open ? NULL : finder->pool;
    Echo echo = beam_find(&beam, finder->surroundings, screen);
    if (hears_pool)
        echo = nearer(echo, pool);
    beam.grazing = finder->noise->grazing;
    // Too close is never lost.
    if (beam.grazing > 0 && echo.range > finder->min && echo.range < INFINITY) {
        echo = beam_find(&beam, finder->surroundings, screen);
        if (hears_pool)
            echo = nearer(echo, beam_find_pool(&beam, finder->pool));
    }
    *heard = echo;
    return (GhostReading){finder_measure(finder, beam.max, seed, echo.range), pool.range, wall};
}
