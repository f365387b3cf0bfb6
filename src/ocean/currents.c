#include "ocean/currents.h"

#include "base/random.h"

// The process is drawn afresh every 32 memories, which is as good as independent. Between two known
// values the middle one is drawn from its exact distribution, down to a 256th of a memory.
enum { HALVINGS = 13, MEMORIES_APART = 32 };

// Mean 0 and deviation 1 on each axis that is wanted.
static Vec3 draw(const Wander *wander, uint64_t seed, int64_t instant) {
    Random random = {random_mix(seed, (uint64_t)instant)};
    double x = random_normal(&random), y = random_normal(&random);
    return (Vec3){x, y, wander->sigma.z > 0 ? random_normal(&random) : 0};
}

static Vec3 unit_wander(const Wander *wander, uint64_t seed, double time) {
    double instant = ldexp(time / (wander->memory * MEMORIES_APART), HALVINGS);
    int64_t span = 1 << HALVINGS, first = (int64_t)floor(ldexp(instant, -HALVINGS)) * span;
    Vec3 before = draw(wander, seed, first), after = draw(wander, seed, first + span);
    double kept = exp(-MEMORIES_APART); // the correlation across the span
    while (span > 1) {
        span /= 2;
        Vec3 middle = vec_along(vec_scale(vec_add(before, after), sqrt(kept) / (1 + kept)),
                                draw(wander, seed, first + span), sqrt((1 - kept) / (1 + kept)));
        kept = sqrt(kept);
        bool later = instant >= (double)(first + span);
        *(later ? &before : &after) = middle;
        first += later ? span : 0;
    }
    return vec_between(before, after, instant - (double)first);
}

Vec3 wander_at(const Wander *wander, uint64_t seed, double time) {
    // A whole fleet asks about the same instant.
    static _Thread_local struct {
        uint64_t seed;
        double time, memory, sigma_z;
        Vec3 value;
    } remembered[8];
    if (wander->memory == 0)
        return (Vec3){0, 0, 0};
    __typeof__(&remembered[0]) last = &remembered[seed % 8];
    if (last->seed != seed || last->time != time || last->memory != wander->memory ||
        last->sigma_z != wander->sigma.z)
        *last = (__typeof__(*last)){seed, time, wander->memory, wander->sigma.z,
                                    unit_wander(wander, seed, time)};
    return (Vec3){last->value.x * wander->sigma.x, last->value.y * wander->sigma.y,
                  last->value.z * wander->sigma.z};
}

Vec3 wind_stress(Vec3 wind) {
    const double air_density = 1.225;
    double speed = vec_length(wind), drag = 1e-3 * greater(1.2, 0.49 + 0.065 * lesser(speed, 25));
    return vec_scale(wind, air_density * drag * speed);
}

double coriolis_parameter(double latitude) {
    return 2 * 7.292115e-5 * sin(latitude);
}

Vec3 ekman_current(Vec3 stress, double viscosity, double density, double latitude, double depth) {
    double rate = fabs(coriolis_parameter(latitude));
    double down = greater(depth, 0) / sqrt(2 * viscosity / rate);
    double turn = copysign(PI / 4 + down, latitude), cosine = cos(turn), sine = sin(turn);
    return vec_scale(
        (Vec3){stress.x * cosine - stress.y * sine, stress.x * sine + stress.y * cosine, 0},
        exp(-down) / (density * sqrt(viscosity * rate)));
}

static Vec3 one_current(const SeaSpec *spec, const CurrentSpec *current, double density,
                        uint64_t seed, double depth, double time) {
    if (current->type == CURRENT_LAYERED)
        return (Vec3){depth_profile_at(&spec->layers[0], depth),
                      depth_profile_at(&spec->layers[1], depth), 0};
    if (current->type == CURRENT_GAUSS_MARKOV)
        return wander_at(&current->wander, seed, time);
    if (current->type == CURRENT_EKMAN)
        return ekman_current(current->stress, current->viscosity, density, spec->origin.latitude,
                             depth);
    double angle = 2 * PI * time / current->period - current->phase;
    return vec_along(vec_scale(current->major, cos(angle)), current->minor, sin(angle));
}

Vec3 currents_at(const SeaSpec *spec, double density, uint64_t seed, double depth, double time) {
    Vec3 sum = spec->current;
    for (size_t i = 0; i < spec->current_count; i++)
        sum = vec_add(sum, one_current(spec, &spec->currents[i], density, seed + i, depth, time));
    return sum;
}
