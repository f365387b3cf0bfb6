#include "agents/faults.h"

#include "base/sense.h"

#include <assert.h>

// A wall's pull on the compass is full within the first distance and gone beyond the second.
#define COMPASS_NEAR 0.8
#define COMPASS_FAR 2.0

const FaultSpec TYPICAL_FAULTS = {
    .speed_error = 0.02,
    .position_walk = 0.005,
    .heading_drift = 3 * DEGREE / 60,
    .heading_walk = 0.05 * DEGREE,
    .range_sigma = 0.02,
    .lag = 0.2,
    .lost = 0.03,
    .multipath = 0.07,
    .stray = 0.03,
};

static double either_sign(Random *random, double value) {
    return random_bits(random) & 1 ? value : -value;
}

void faults_start(Faults *faults, const FaultSpec *spec, const Pool *pool, uint64_t seed) {
    *faults = (Faults){.spec = *spec,
                       .pool = pool,
                       .motion = {random_mix_text(seed, "motion")},
                       .echoes = {random_mix_text(seed, "echoes")}};
    faults->scale = 1 + either_sign(&faults->motion, spec->speed_error);
    faults->drift = either_sign(&faults->motion, spec->heading_drift);
    faults->field_phase = random_between(&faults->motion, 0, 2 * PI);
}

// The nearest wall adds a field of its own, so the pull depends on the place and not on the time.
static double compass_pull(const Faults *faults, Vec3 position) {
    enum { LOOKS = 16 };
    if (faults->spec.compass_error == 0)
        return 0;
    PoolSight sight = pool_sight(faults->pool, position);
    double nearest = INFINITY;
    for (int i = 0; i < LOOKS; i++) {
        Vec3 normal, direction = {cos(2 * PI * i / LOOKS), sin(2 * PI * i / LOOKS), 0};
        nearest = lesser(nearest, pool_exit(&sight, direction, &normal));
    }
    double strength = clamp((COMPASS_FAR - nearest) / (COMPASS_FAR - COMPASS_NEAR), 0, 1);
    double side = clamp(2 * sin(faults->field_phase + 0.6 * position.x + 0.9 * position.y), -1, 1);
    return faults->spec.compass_error * strength * side;
}

Pose faults_move(Faults *faults, double time, Pose truth) {
    size_t last = (faults->count - 1) % FAULTS_REMEMBERED, next = faults->count % FAULTS_REMEMBERED;
    bool first = faults->count++ == 0;
    double seconds = first ? 0 : greater(time - faults->times[last], 0);
    Vec3 from = first ? truth.position : faults->truths[last].position;
    if (first)
        faults->reckoned = from;
    faults->times[next] = time;
    faults->truths[next] = truth;

    Random *random = &faults->motion;
    faults->heading_error +=
        faults->drift * seconds + faults->spec.heading_walk * sqrt(seconds) * random_normal(random);
    Quat error =
        quat_from_rpy((Vec3){0, 0, faults->heading_error + compass_pull(faults, truth.position)});
    Vec3 step = quat_rotate(error, vec_sub(truth.position, from));
    double walk = faults->spec.position_walk * sqrt(seconds);
    faults->reckoned.x += step.x * faults->scale + walk * random_normal(random);
    faults->reckoned.y += step.y * faults->scale + walk * random_normal(random);
    faults->reckoned.z = truth.position.z;
    return (Pose){faults->reckoned, quat_multiply(error, truth.attitude)};
}

Pose faults_lagged_pose(const Faults *faults) {
    assert(faults->count > 0);
    size_t later = (faults->count - 1) % FAULTS_REMEMBERED;
    double time = faults->times[later] - faults->spec.lag;
    for (size_t age = 1; age < faults->count && age < FAULTS_REMEMBERED; age++) {
        size_t earlier = (faults->count - 1 - age) % FAULTS_REMEMBERED;
        double since = faults->times[earlier];
        if (since < time) {
            double share = (time - since) / (faults->times[later] - since);
            Pose a = faults->truths[earlier], b = faults->truths[later];
            return (Pose){vec_between(a.position, b.position, share),
                          quat_between(a.attitude, b.attitude, share)};
        }
        later = earlier;
    }
    return faults->truths[later];
}

double faults_range(Faults *faults, double reading) {
    const FaultSpec *spec = &faults->spec;
    double fate = random_between(&faults->echoes, 0, 1);
    double share = random_between(&faults->echoes, 0, 1);
    double noise = spec->range_sigma * random_normal(&faults->echoes);
    if (fate < spec->lost)
        return READING_INVALID;
    if (!reading_is_hit(reading))
        return reading;
    if (fate < spec->lost + spec->multipath)
        reading *= 1 + share;
    else if (fate < spec->lost + spec->multipath + spec->stray)
        reading *= share;
    return greater(reading + noise, 1e-3);
}
