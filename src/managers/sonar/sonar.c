// The ghost's range finders. It keeps no state: noise comes from the seed and the reading's number.
#include "base/random.h"
#include "geometry/beam.h"
#include "managers/manager.h"
#include "managers/sonar/explain.h"
#include "managers/sonar/fan.h"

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

// Noise moves a whole echo, and what is too close is heard at `min`.
static void shift_echo(GhostEcho *echo, double by) {
    for (size_t i = 0; i < echo->count; i++) {
        EchoPart *part = &echo->parts[i];
        part->near = (float)greater(0, part->near + by);
        part->far = (float)greater(0, part->far + by);
    }
}

// `echo` is NULL if it is not wanted.
static GhostReading read_sensor(const World *world, const Ghost *ghost, const SenseBeam *asked,
                                FusionMode fusion, Uncertainty doubt, GhostEcho *echo) {
    Surroundings surroundings = world_surroundings(world, ghost);
    const SensorSpec *sensor = &ghost->spec.sensors[asked->sensor];
    Beam beam = {pose_compose(asked->pose, sensor_beam_mount(sensor, asked->aim.bearing)),
                 asked->aim.width > 0 ? asked->aim.width : sensor->width, sensor->height,
                 sensor->max, 0};
    // Fusion is told where the pool is, whether or not it would echo from there.
    double pool = beam_find_pool(&beam, ghost->pool).range;
    bool open = fusion == FUSION_OPEN;
    Stretch wall = open ? explain_hit(beam, ghost->pool, doubt, sensor->noise.sigma) : (Stretch){0};
    if (open && echo && sensor->type == SENSOR_PING360)
        explain_ping(beam, ghost->pool, doubt, echo);
    const Pool *screen = open ? NULL : ghost->pool;
    double range = beam_find(&beam, &surroundings, screen).range;
    if (fusion == FUSION_VIRTUAL)
        range = lesser(range, pool);
    beam.grazing = sensor->noise.grazing;
    if (beam.grazing > 0 && range > sensor->min && range < INFINITY) { // too close is never lost
        range = beam_find(&beam, &surroundings, screen).range;
        if (fusion == FUSION_VIRTUAL)
            range = lesser(range, beam_find_pool(&beam, ghost->pool).range);
    }
    uint64_t seed = random_mix(ghost->noise_seeds[asked->sensor], asked->number);
    double measured = as_measured(sensor, seed, range);
    if (echo && sensor->type == SENSOR_PING360 && reading_is_hit(measured)) {
        fan_listen(&(Fan){beam, world->view, &surroundings, screen, fusion == FUSION_VIRTUAL},
                   echo);
        shift_echo(echo, measured - range);
    }
    return (GhostReading){measured, pool, wall};
}

static void answer(const World *world, Ghost *ghost, const SenseRequest *request,
                   SenseReply *reply) {
    reply->echo.count = reply->echo.pool_count = 0;
    FusionMode fusion = request->fusion;
    if (fusion == FUSION_OPEN && !whereabouts_are_sure(&reply->where))
        fusion = FUSION_MIN;
    for (size_t i = 0; i < request->beam_count; i++)
        reply->readings[i] = read_sensor(world, ghost, &request->beams[i], fusion,
                                         reply->where.to_walls, i == 0 ? &reply->echo : NULL);
}

const Manager SONAR_MANAGER = {.answer = answer};
