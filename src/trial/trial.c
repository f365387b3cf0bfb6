#include "trial/trial.h"

#include <stdio.h>

// A clock that steps back by more than this has been reset; less is two sensors out of step.
static const double CLOCK_RESET = 1;
// For longer than this without a world, a robot may have swum through what it should have met.
static const double LONGEST_START = 5;

double stopwatch_read(Stopwatch *watch, double time) {
    if (isfinite(time)) {
        if (!watch->started)
            *watch = (Stopwatch){true, time, time};
        if (time < watch->last - CLOCK_RESET) {
            watch->zero -= watch->last - time;
            watch->last = time;
        }
        watch->last = greater(watch->last, time);
    }
    return watch->last - watch->zero;
}

void trial_start(Trial *trial, const Checks *checks) {
    *trial = (Trial){.checks = checks, .least_clearance = INFINITY};
}

void trial_continue(Trial *trial, const Trial *earlier) {
    trial->opening = earlier->opening;
    trial->underway = earlier->underway;
    trial->awaited_world = earlier->awaited_world;
}

static void excuse_start(Trial *trial, const Result *result) {
    bool brief = stopwatch_read(&trial->opening, result->time) <= LONGEST_START;
    trial->awaited_world |= result->stale == STALE_NO_WORLD;
    trial->underway = result->stale == STALE_NOT;
    if (trial->underway && trial->awaited_world && brief)
        trial->samples = trial->stale_samples = trial->readings = trial->stale = trial->unfused = 0;
}

void trial_count(Trial *trial, const Result *result) {
    if (!trial->underway)
        excuse_start(trial, result);
    trial->samples++;
    trial->stale_samples += result->stale != STALE_NOT;
    trial->readings += result->count;
    for (size_t i = 0; i < result->count; i++) {
        bool stale = result->readings[i].fused.source == SOURCE_STALE;
        trial->stale += stale;
        trial->unfused += stale || result->fusion_off;
    }
}

// Each narrows the shares of the way, from `*enter` to `*leave`, to those that lie inside.
static void clip_to_slab(double from, double step, double half, double *enter, double *leave) {
    if (step == 0) {
        *leave = fabs(from) <= half ? *leave : -1;
        return;
    }
    double a = (-half - from) / step, b = (half - from) / step;
    *enter = greater(*enter, lesser(a, b));
    *leave = lesser(*leave, greater(a, b));
}

static void clip_to_ball(Vec3 from, Vec3 step, double radius, double *enter, double *leave) {
    double along = vec_dot(from, vec_unit(step));
    double half_squared = radius * radius - (vec_dot(from, from) - along * along);
    if (half_squared < 0)
        *leave = -1;
    else
        clip_to_slab(along, vec_length(step), sqrt(half_squared), enter, leave);
}

// Moves `*share` on to where the way is first inside the zone.
static bool enters(const Zone *zone, Vec3 from, Vec3 step, double *share) {
    double leave = 1;
    from = vec_sub(from, zone->centre);
    if (zone->radius > 0) {
        clip_to_ball(from, step, zone->radius, share, &leave);
    } else {
        clip_to_slab(from.x, step.x, zone->size.x / 2, share, &leave);
        clip_to_slab(from.y, step.y, zone->size.y / 2, share, &leave);
        clip_to_slab(from.z, step.z, zone->size.z / 2, share, &leave);
    }
    return *share <= leave;
}

void trial_follow(Trial *trial, const Result *result) {
    trial->collisions += result->contact && !trial->touching;
    if (result->contact || result->stale == STALE_NOT)
        trial->touching = result->contact;
    double before = trial->duration, share = 0;
    if (result->placed)
        trial->duration = stopwatch_read(&trial->watch, result->time);
    if (!result->placed || result->stale == STALE_LOST)
        return;
    trial->least_clearance = fmin(trial->least_clearance, result->clearance);
    Vec3 to = result->pose.position, from = trial->position;
    if (result->jumped || trial->steps == 0) {
        from = to;
        before = trial->duration;
    }
    const Checks *checks = trial->checks;
    while (trial->reached < checks->zone_count &&
           enters(&checks->zones[trial->reached], from, vec_sub(to, from), &share))
        trial->reached_at[trial->reached++] = before + share * (trial->duration - before);
    trial->position = to;
    trial->steps++;
}

void trial_add(Trial *trial, const Result *result) {
    trial_count(trial, result);
    trial_follow(trial, result);
}

void trial_note_gap(Trial *trial, const char *why) {
    if (!trial->gap[0])
        snprintf(trial->gap, sizeof trial->gap, "%s", why);
}
