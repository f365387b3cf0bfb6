#include "synth/paint.h"

#include <assert.h>

// A perfect reflector that fills the fan comes this many e-folds towards full scale, at low gain.
static const double BRIGHTNESS = 2.5;
// Beyond what the sonar's own rising gain makes up for, an echo is half as strong from this far.
static const double HALVING_RANGE = 30;

// The level of empty water, which a shadow does not go below.
static int background_of(const uint8_t *levels, size_t count) {
    size_t tally[256] = {0}, below = 0;
    for (size_t i = 0; i < count; i++)
        tally[levels[i]]++;
    int level = 0;
    while ((below += tally[level]) < count / 4)
        level++;
    return level;
}

// The sample that holds this range; it may be past the last.
static size_t sample_at(const PingSettings *settings, double range, size_t count) {
    return (size_t)clamp(floor((range - settings->start) / settings->spacing), 0, (double)count);
}

// The first sample that may be dimmed.
static size_t first_unguarded(const PingSettings *settings, double guard, size_t count) {
    return sample_at(settings, greater(guard, RING_DOWN) + settings->spacing, count);
}

static void paint(uint8_t *levels, size_t count, const GhostEcho *echo, size_t unguarded,
                  const PingSettings *settings) {
    assert(count <= MOST_PAINTED_SAMPLES);
    // How the echo's power and the shadow change from each sample to the next.
    double power_steps[MOST_PAINTED_SAMPLES + 2] = {0}, shade_steps[MOST_PAINTED_SAMPLES + 1] = {0};
    double pulse = greater(settings->pulse, settings->spacing);
    for (size_t i = 0; i < echo->count; i++) {
        EchoPart part = echo->parts[i];
        size_t first = sample_at(settings, part.near, count);
        shade_steps[first] += part.cover;
        if (part.far + pulse < settings->start)
            continue;
        // A surface that is deeper than the pulse spreads its power over the samples.
        double power = part.strength * pulse / (pulse + part.far - part.near) /
                       (1 + part.near / HALVING_RANGE);
        power_steps[first] += power;
        power_steps[sample_at(settings, part.far + settings->pulse, count) + 1] -= power;
    }
    double background = background_of(levels, count), power = 0, shade = settings->ghost_alone;
    for (size_t i = 0; i < count; i++) {
        power += power_steps[i];
        shade += shade_steps[i];
        double level = levels[i];
        if (i >= unguarded && level > background)
            level -= (level - background) * lesser(shade, 1);
        if (power > 1e-9) {
            double share = 1 - exp(-BRIGHTNESS * settings->gain * sqrt(power));
            level += (255 - level) * share;
        }
        levels[i] = (uint8_t)(level + 0.5);
    }
}

void paint_echo(uint8_t *levels, size_t count, const GhostEcho *echo,
                const PingSettings *settings) {
    paint(levels, count, echo, first_unguarded(settings, 0, count), settings);
}

// An echo dies away slowly. Its tail ends in the noise, or where something else begins.
static size_t end_of_tail(const uint8_t *levels, size_t count, size_t from, int background) {
    for (int lowest = 255; from < count && levels[from] > background; from++) {
        if (levels[from] > lowest + LEAST_ECHO / 2)
            break;
        lowest = levels[from] < lowest ? levels[from] : lowest;
    }
    return from;
}

static bool has_echo(const uint8_t *levels, size_t first, size_t end, int background) {
    for (size_t i = first; i < end; i++)
        if (levels[i] > background + LEAST_ECHO / 2)
            return true;
    return false;
}

void erase_pool(uint8_t *levels, size_t count, const Stretch *stretches, size_t stretch_count,
                double guard, const PingSettings *settings) {
    int background = background_of(levels, count);
    size_t guarded = first_unguarded(settings, guard, count);
    for (size_t k = 0; k < stretch_count; k++) {
        size_t first = sample_at(settings, stretches[k].near, count);
        size_t end = sample_at(settings, stretches[k].far, count);
        // With no wall where one should be, what lies beyond is not known to be its reflection.
        if (!has_echo(levels, first, end, background))
            continue;
        end = k == 0 ? count : end_of_tail(levels, count, end, background);
        for (size_t i = first > guarded ? first : guarded; i < end; i++)
            levels[i] = levels[i] > background ? (uint8_t)background : levels[i];
    }
}

void paint_result(uint8_t *levels, size_t count, const Result *result,
                  const PingSettings *settings) {
    const GhostEcho *echo = &result->echo;
    double guard = settings->ghost_alone ? 0 : result->readings[0].guard;
    if (echo->pool_count > 0)
        erase_pool(levels, count, echo->pool, echo->pool_count, guard, settings);
    paint(levels, count, echo, first_unguarded(settings, guard, count), settings);
}

double ping_first_echo(Ping ping) {
    size_t first = sample_at(&(PingSettings){.spacing = ping.spacing}, RING_DOWN, ping.count);
    first += first == 0; // however coarse the samples, that one is the pulse itself
    int background = background_of(ping.levels, ping.count), peak = 0;
    // Near the sonar, what is left of the ringing falls with range; an echo rises.
    while (first + 1 < ping.count && ping.levels[first] >= background + LEAST_ECHO &&
           (double)first * ping.spacing < 2 * RING_DOWN &&
           ping.levels[first + 1] <= ping.levels[first])
        first++;
    for (size_t i = first; i < ping.count; i++)
        peak = ping.levels[i] > peak ? ping.levels[i] : peak;
    if (peak < background + LEAST_ECHO)
        return READING_CLEAR;
    while (2 * ping.levels[first] < peak + background)
        first++;
    return (double)first * ping.spacing;
}
