#include "synth/sonar_fusion.h"

#include "synth/fusion.h"
#include "synth/guard.h"
#include "synth/paint.h"

#include <string.h>

// The floor's echo is taken to be even over this many metres of range.
static const double EVEN_FLOOR = 2;
enum { SHORTEST_BLOCK = 16 }; // bins
// Seconds between pings, until a second one tells.
static const double FIRST_PING_GAP = 1;

void sonar_fuse_ranges(const SonarPing *ping, const SonarReal *real, const SonarEcho *echo,
                       bool has_pool, Fused *fused) {
    for (size_t i = 0; i < ping->layout.beams; i++) {
        PoolEchoes pool = echo->explained ? echo->explained[i] : (PoolEchoes){0};
        GhostReading ghost = {echo->ranges[i], echo->pool[i], {pool.wall_near, pool.wall_far}};
        fused[i] = fuse_reading(
            real->ranges[i], ghost,
            &(FusionRules){ping->fusion, has_pool, real->recent_hits[i], real->guards[i]});
    }
}

// The least level that more than `rank` of the tallied samples are at or below.
static uint8_t level_of_rank(const size_t tally[256], size_t rank) {
    size_t level = 0;
    for (size_t below = tally[0]; below <= rank; below += tally[level])
        level++;
    return (uint8_t)level;
}

// One beam of a picture.
typedef struct {
    const SonarLayout *layout;
    const uint8_t *real;
    uint8_t *fused;
    size_t guarded; // bins before this one are never darkened
    uint8_t water;  // the level of empty water
} Line;

// Speckle is different in each bin, and an echo is not.
static int smoothed(const Line *line, size_t bin) {
    const uint8_t *real = line->real;
    return (real[bin - (bin > 0)] + real[bin] + real[bin + (bin + 1 < line->layout->bins)]) / 3;
}

static void erase(const Line *line, size_t bin) {
    if (bin >= line->guarded && line->fused[bin] > line->water)
        line->fused[bin] = line->water;
}

static int median_of(const uint8_t *levels, size_t count) {
    size_t tally[256] = {0};
    for (size_t i = 0; i < count; i++)
        tally[levels[i]]++;
    return level_of_rank(tally, count / 2);
}

// A diver shares bins with the floor, so what stands out from the floor around it stays. Each block
// of bins is also held against the one before. The first has none, and is dim where the floor's
// echo begins, so the first two may go by the block after.
static void erase_floor(const Line *line, size_t first, size_t end) {
    const SonarLayout *layout = line->layout;
    size_t length = (size_t)clamp(EVEN_FLOOR * (double)layout->bins / (layout->end - layout->start),
                                  SHORTEST_BLOCK, MOST_BINS);
    int medians[MOST_BINS / SHORTEST_BLOCK + 2];
    size_t starts[MOST_BINS / SHORTEST_BLOCK + 2] = {first}, count = 0;
    for (; starts[count] < end; count++) {
        size_t from = starts[count], until = (from / length + 1) * length;
        starts[count + 1] = until < end ? until : end;
        medians[count] = median_of(line->real + from, starts[count + 1] - from);
    }
    for (size_t i = 0; i < count; i++) {
        int beside = i > 0 ? medians[i - 1] : count > 1 ? 0 : 255;
        if (i < 2 && i + 1 < count && medians[i + 1] > beside)
            beside = medians[i + 1];
        int limit = (medians[i] < beside ? medians[i] : beside) + LEAST_ECHO;
        for (size_t bin = starts[i]; bin < starts[i + 1]; bin++)
            if (smoothed(line, bin) <= limit && line->real[bin] <= limit + LEAST_ECHO)
                erase(line, bin);
    }
}

static size_t bin_after(const SonarLayout *layout, double range) {
    size_t bin = sonar_bin_at(layout, range);
    return bin + (range > layout->start && bin < layout->bins);
}

// With no wall where one should be, what lies beyond is not known to be its reflection.
static void erase_pool_echoes(const Line *line, PoolEchoes pool) {
    const SonarLayout *layout = line->layout;
    size_t wall = sonar_bin_at(layout, pool.wall_near), wall_end = bin_after(layout, pool.wall_far);
    size_t floor_end = bin_after(layout, pool.floor_far);
    erase_floor(line, sonar_bin_at(layout, pool.floor_near), floor_end);
    bool heard = false;
    for (size_t bin = wall; bin < wall_end; bin++)
        heard |= line->real[bin] > line->water + LEAST_ECHO;
    for (size_t bin = wall; heard && bin < layout->bins; bin++)
        if (bin < wall_end || bin >= floor_end)
            erase(line, bin);
}

// A shadow goes no lower than `dark`.
static void paint_line(const Line *line, const uint8_t *levels, const uint8_t *shade, int dark) {
    for (size_t bin = 0, bins = line->layout->bins; bin < bins; bin++) {
        int level = line->fused[bin], floor = level < dark ? level : dark;
        level -= bin < line->guarded ? 0 : shade[bin];
        level = level > floor ? level : floor;
        line->fused[bin] = (uint8_t)(level > levels[bin] ? level : levels[bin]);
    }
}

void sonar_fuse_picture(const SonarPing *ping, const SonarReal *real, const SonarEcho *echo,
                        uint8_t *fused) {
    const SonarLayout *layout = &ping->layout;
    size_t count = layout->beams * layout->bins, tally[256] = {0};
    memcpy(fused, ping->fusion == FUSION_VIRTUAL ? echo->levels : real->levels, count);
    if (ping->fusion == FUSION_VIRTUAL)
        return;
    for (size_t i = 0; i < count; i++)
        tally[fused[i]]++;
    uint8_t dark = level_of_rank(tally, count / 50), water = level_of_rank(tally, count / 10);
    for (size_t beam = 0, at = 0; beam < layout->beams; beam++, at += layout->bins) {
        Line line = {layout, real->levels + at, fused + at,
                     bin_after(layout, greater(real->guards[beam], RING_DOWN)), water};
        if (ping->fusion == FUSION_OPEN && echo->explained)
            erase_pool_echoes(&line, echo->explained[beam]);
        paint_line(&line, echo->levels + at, echo->shade + at, dark);
    }
}

void sonar_memory_start(SonarMemory *memory) {
    memory->time = -INFINITY;
    for (size_t i = 0; i < MOST_BEAMS; i++) {
        memory->beams[i].heard = memory->beams[i].hit = INFINITY;
        memory->beams[i].hit_time = memory->beams[i].hit_stamp = -INFINITY;
    }
}

void sonar_memory_note(SonarMemory *memory, const SonarLayout *usual, const SonarPing *ping,
                       SonarGuard guard, SonarReal *real) {
    const SonarLayout *layout = &ping->layout;
    double time = ping->time;
    // After a reboot the last hits count as just made.
    for (size_t i = 0; time < memory->time && i < usual->beams; i++)
        memory->beams[i].hit_time += time - memory->time;
    memory->time = time;
    // Several of a ping's beams may share one of the scene's, so all are read before any is noted.
    uint16_t slots[MOST_BEAMS];
    for (size_t i = 0; i < layout->beams; i++) {
        bool same = i < usual->beams && layout->bearings[i] == usual->bearings[i];
        slots[i] = (uint16_t)(layout->bins ? 0
                              : same       ? i
                                           : sonar_beam_at(usual, layout->bearings[i]));
        double heard = memory->beams[slots[i]].heard;
        double gap = time >= heard ? time - heard : FIRST_PING_GAP;
        real->guards[i] = guard_widened(guard.least, guard.speed, guard.latency + gap);
        // One damaged time looks like a reboot and then a long wait, and must not age a hit.
        bool recent = time - memory->beams[slots[i]].hit_time < HIT_MEMORY ||
                      fabs(time - memory->beams[slots[i]].hit_stamp) < HIT_MEMORY;
        real->recent_hits[i] = recent ? memory->beams[slots[i]].hit : INFINITY;
    }
    for (size_t i = 0; i < layout->beams; i++) {
        double range = layout->bins ? READING_CLEAR : real->ranges[i];
        if (!isnan(range))
            memory->beams[slots[i]].heard = time;
        if (!reading_is_hit(range))
            continue;
        bool first = memory->beams[slots[i]].hit_time != time;
        memory->beams[slots[i]].hit = first ? range : lesser(range, memory->beams[slots[i]].hit);
        memory->beams[slots[i]].hit_time = memory->beams[slots[i]].hit_stamp = time;
    }
}
