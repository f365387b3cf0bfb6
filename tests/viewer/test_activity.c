#include "record/digest.h"
#include "support/suite.h"
#include "world/replica.h"

#include <stdlib.h>

static Activity *robot_with(Replica *replica, SensorType type) {
    RobotSpec spec = {.name = "r", .radius = 0.3, .sensor_count = 1};
    spec.sensors[0] = (SensorSpec){"s", type, {{0.5, 0, 0}, {.w = 1}}, .max = 20};
    Activity *robot = replica_admit_robot(replica, "r", 0);
    activity_describe(robot, &spec);
    return robot;
}

static Result result_with(uint32_t part, double bearing, double range) {
    Pose facing_east = {{1, 1, 1}, quat_from_rpy((Vec3){0, 0, PI / 2})};
    Result result = {.placed = true, .pose = facing_east, .count = 1};
    result.readings[0] = (FusedReading){.real = range,
                                        .fused = {range, SOURCE_REAL},
                                        .aim = {part, bearing, 0},
                                        .cast = facing_east};
    return result;
}

TEST(a_ring_is_shown_by_its_nearest_sector_in_the_world) {
    Replica replica = {0};
    Activity *robot = robot_with(&replica, SENSOR_RING);
    const double ranges[] = {READING_INVALID, 2, 5, READING_CLEAR};
    for (uint32_t part = 0; part < 4; part++) {
        Result result = result_with(part, part * PI / 2, ranges[part]);
        activity_take(robot, &result, part);
    }
    const ShownBeam *beam = activity_nearest_beam(robot, 0);
    Vec3 end = pose_apply(beam->pose, (Vec3){beam->ranges.fused.range, 0, 0});
    ASSERT_NEAR(vec_distance(end, (Vec3){-1, 1.5, 1}), 0, 1e-9); // to starboard is south
    replica_clear(&replica);
}

TEST(a_sweep_tells_the_ghosts_echo_from_the_real_one) {
    Replica replica = {0};
    Activity *robot = robot_with(&replica, SENSOR_PING360);
    uint8_t levels[1024] = {[256] = 200};
    Result result = result_with(0, -PI / 2, 2.56);
    result.ping = (Ping){.levels = levels, .count = sizeof levels, .spacing = 0.01};
    result.echo = (GhostEcho){.count = 1, .parts = {{5.12f, 5.2f, 0.7f, 1}}};
    activity_take(robot, &result, 0);
    const Sweep *sweep = robot->sensors[0]->sweep;
    ck_assert_uint_eq(sweep->row, 300);
    ck_assert(sweep->cells[300][64].level == 200 && !sweep->cells[300][64].ghostly);
    ck_assert(sweep->cells[300][129].level > 0 && sweep->cells[300][129].ghostly);
    ck_assert_int_eq(sweep->cells[300][100].level, 0);
    replica_clear(&replica);
}

TEST(a_digest_thins_a_fast_beam_but_keeps_a_slow_one_and_a_contact) {
    Digest *digest = calloc(1, sizeof *digest);
    for (int tick = 0; tick < 1000; tick++) {
        Result result = result_with(tick == 510, 0, 1);
        result.time = tick / 1000.0;
        result.contact = tick == 733;
        digest_add(digest, &result, result.time);
    }
    ProtobufCBinaryData list[DIGEST_SAMPLES];
    size_t count = digest_since(digest, 0, SIZE_MAX, list), slow = 0, contacts = 0;
    ck_assert(count >= 38 && count <= 44);
    for (size_t i = 0; i < count; i++) {
        Gpool__Record__Sample *sample =
            gpool__record__sample__unpack(NULL, list[i].len, list[i].data);
        slow += sample->readings[0]->part;
        contacts += sample->contact != 0;
        gpool__record__sample__free_unpacked(sample, NULL);
    }
    ck_assert(slow == 1 && contacts == 1);
    ck_assert_uint_eq(digest_since(digest, 0, list[count - 1].len + 1, list), 1);
    digest_clear(digest);
    free(digest);
}
