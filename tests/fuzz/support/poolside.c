#include "fuzz/support/poolside.h"

#include "base/memory.h"
#include "fuzz/support/fuzz.h"

static void hear_line(void *context, const char *line) {
    (void)context;
    REQUIRE(line[0]);
}

static bool ask(void *context, uint64_t id, const SenseRequest *request) {
    Poolside *self = context;
    REQUIRE(request->beam_count <= MOST_READINGS && isfinite(request->time) &&
            pose_is_sane(request->pose));
    for (const SenseBeam *beam = request->beams; beam < request->beams + request->beam_count;
         beam++) {
        REQUIRE(beam->sensor < self->robot.sensor_count && beam->aim.part < MOST_PARTS);
        REQUIRE(pose_is_sane(beam->pose) && isfinite(beam->aim.bearing));
        REQUIRE(beam->aim.width >= 0 && beam->aim.width <= WIDEST_BEAM);
        REQUIRE(beam->age >= 0 && isfinite(beam->age) && beam->guard >= DEFAULT_GUARD);
        REQUIRE(!(beam->real <= 0) && beam->heard.count <= MOST_ECHOES);
        for (size_t i = 0; i < beam->heard.count; i++)
            REQUIRE(beam->heard.ranges[i] > 0 && isfinite(beam->heard.ranges[i]));
    }
    if (self->asked == COUNT_OF(self->requests))
        return false;
    self->requests[self->asked].id = id;
    self->requests[self->asked++].beams = request->beam_count;
    return true;
}

void poolside_start(Poolside *poolside, FusionMode mode, LocalizeMode localize) {
    *poolside = (Poolside){.robot = {.name = "robot",
                                     .start = {{0, 0, 1}, {.w = 1}},
                                     .fusion = mode,
                                     .localize = localize,
                                     .pool = {POOL_BOX, {10, 6, 3}, POSE_IDENTITY},
                                     .sensor_count = SENSOR_TYPES},
                           .notifier = {hear_line, NULL},
                           .now = 100,
                           .ghost = READING_CLEAR};
    for (SensorType type = 0; type < SENSOR_TYPES; type++)
        poolside->robot.sensors[type] = (SensorSpec){.name = "sensor",
                                                     .type = type,
                                                     .mount = POSE_IDENTITY,
                                                     .width = 5 * DEGREE,
                                                     .height = 5 * DEGREE,
                                                     .min = 0.05,
                                                     .max = POOLSIDE_REACH};
    poolside->synthesizer = memory_checked(synthesizer_new(
        &poolside->robot,
        &(SynthesizerSetup){mode, DEFAULT_DEADLINE, DEFAULT_POSE_TIMEOUT, poolside->notifier, ask,
                            NULL, poolside, DEFAULT_GUARD}));
    tracker_start(&poolside->tracker, &(TrackerSetup){.synthesizer = poolside->synthesizer,
                                                      .notifier = poolside->notifier,
                                                      .epoch = poolside->now,
                                                      .mark = poolside->robot.start,
                                                      .pose_timeout = DEFAULT_POSE_TIMEOUT,
                                                      .remedy = "place it again",
                                                      .frame = POSE_IDENTITY,
                                                      .wrap = CLOCK_WRAP_MILLISECONDS});
}

void poolside_stop(Poolside *poolside) {
    const SynthesizerTotals *totals = synthesizer_totals(poolside->synthesizer);
    uint64_t results = 0;
    for (size_t cause = 0; cause < STALE_CAUSES; cause++)
        results += totals->stale[cause];
    REQUIRE(results == totals->samples);
    synthesizer_free(poolside->synthesizer);
}

void poolside_answer(Poolside *poolside) {
    if (poolside->asked == 0)
        return;
    const Stretch wall = {2.8, 3.2};
    float near = (float)poolside->ghost;
    SenseReply reply = {.localized = true,
                        .where.pose = poolside->robot.start,
                        .clearance = 1,
                        .pool_clearance = 1,
                        .wall_time = INFINITY,
                        .echo = {reading_is_hit(near), {{near, near + 0.1f, 0.5f, 1}}, 1, {wall}}};
    for (size_t i = 0; i < COUNT_OF(reply.readings); i++) {
        reply.cast[i] = reply.where.pose;
        reply.readings[i] = (GhostReading){poolside->ghost, 3, wall};
    }
    for (size_t i = 0; i < poolside->asked; i++) {
        reply.reading_count = poolside->requests[i].beams;
        synthesizer_take_reply(poolside->synthesizer, poolside->requests[i].id, &reply,
                               poolside->now);
    }
    poolside->asked = 0;
}
