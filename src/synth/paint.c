#include "synth/paint.h"

#include <assert.h>

// A perfect reflector that fills the fan comes this many e-folds towards full scale, at low gain.
static const double BRIGHTNESS = 2.5;
// Beyond what the sonar's own rising gain makes up for, an echo is half as strong from this far.
static const double HALVING_RANGE = 30;
// A real echo stands this far above the water's noise.
enum { LEAST_ECHO = 50 };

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

void paint_echo(uint8_t *levels, size_t count, const GhostEcho *echo,
                const PingSettings *settings) {
    assert(count <= MOST_PING_SAMPLES);
    // How the echo's power and the shadow change from each sample to the next.
    double power_steps[MOST_PING_SAMPLES + 2] = {0}, shade_steps[MOST_PING_SAMPLES + 1] = {0};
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
    size_t ringing = sample_at(settings, RING_DOWN, count);
    for (size_t i = 0; i < count; i++) {
        power += power_steps[i];
        shade += shade_steps[i];
        double level = levels[i];
        if (i >= ringing && level > background)
            level -= (level - background) * lesser(shade, 1);
        if (power > 1e-9) {
            double share = 1 - exp(-BRIGHTNESS * settings->gain * sqrt(power));
            level += (255 - level) * share;
        }
        levels[i] = (uint8_t)(level + 0.5);
    }
}

double ping_first_echo(Ping ping) {
    size_t first = sample_at(&(PingSettings){.spacing = ping.spacing}, RING_DOWN, ping.count);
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
