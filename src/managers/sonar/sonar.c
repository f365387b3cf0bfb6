// The ghost's range finders. It keeps no state: noise comes from the seed and the reading's number.
#include "base/random.h"
#include "geometry/beam.h"
#include "managers/manager.h"

static double as_measured(const SensorSpec *sensor, uint64_t seed, double range) {
    const Noise *noise = &sensor->noise;
    Random random = {seed};
    if (random_between(&random, 0, 1) < noise->dropout)
        return READING_INVALID;
    if (range == INFINITY)
        return READING_CLEAR;
    if (range <= sensor->min) // too close is never clear, and noise does not move it away
        return sensor->min;
    if (noise->sigma > 0)
        range += noise->sigma * random_normal(&random);
    if (noise->resolution > 0)
        range = round(range / noise->resolution) * noise->resolution;
    return range >= sensor->max ? READING_CLEAR : greater(range, sensor->min);
}

static GhostReading read_sensor(const Surroundings *surroundings, const Ghost *ghost,
                                const SenseBeam *asked, FusionMode fusion) {
    const SensorSpec *sensor = &ghost->spec.sensors[asked->sensor];
    Beam beam = {pose_compose(asked->pose, sensor->mount), sensor->width, sensor->height,
                 sensor->max, 0};
    // Fusion is told where the pool is, whether or not it would echo from there.
    double pool = beam_find_pool(&beam, ghost->pool).range;
    beam.grazing = sensor->noise.grazing;
    double range = beam_find(&beam, surroundings, ghost->pool).range;
    if (fusion == FUSION_VIRTUAL)
        range = lesser(range, beam.grazing > 0 ? beam_find_pool(&beam, ghost->pool).range : pool);
    uint64_t seed = random_mix(ghost->noise_seeds[asked->sensor], asked->number);
    return (GhostReading){as_measured(sensor, seed, range), pool};
}

static void answer(const World *world, Ghost *ghost, const SenseRequest *request,
                   SenseReply *reply) {
    Surroundings surroundings = world_surroundings(world, ghost);
    for (size_t i = 0; i < request->beam_count; i++)
        reply->readings[i] = read_sensor(&surroundings, ghost, &request->beams[i], request->fusion);
}

const Manager SONAR_MANAGER = {.answer = answer};
