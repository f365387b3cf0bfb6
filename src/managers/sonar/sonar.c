// The ghost's range finders. It keeps no state: noise comes from the seed and the reading's number.
#include "base/random.h"
#include "geometry/beam.h"
#include "managers/manager.h"
#include "managers/sonar/explain.h"
#include "managers/sonar/fan.h"
#include "managers/sonar/finder.h"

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
    Finder finder = {&surroundings, ghost->pool, fusion, doubt, sensor->min, &sensor->noise};
    Echo heard;
    GhostReading reading = finder_read(
        &finder, beam, random_mix(ghost->noise_seeds[asked->sensor], asked->number), &heard);
    if (!echo || sensor->type != SENSOR_PING360)
        return reading;
    if (fusion == FUSION_OPEN)
        explain_ping(beam, ghost->pool, doubt, echo);
    if (reading_is_hit(reading.ghost)) {
        const Pool *screen = fusion == FUSION_OPEN ? NULL : ghost->pool;
        fan_listen(&(Fan){beam, world->view, &surroundings, screen, fusion == FUSION_VIRTUAL},
                   echo);
        shift_echo(echo, reading.ghost - heard.range);
    }
    return reading;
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
