#include "firmware/frames.h"
#include "gpfw_robot.h"
#include "support/suite.h"

#define INVALID GPFW_RANGE_INVALID
#define CLEAR GPFW_RANGE_CLEAR
#define REAL GPFW_SOURCE_REAL
#define VIRTUAL GPFW_SOURCE_VIRTUAL
#define STALE GPFW_SOURCE_STALE

#define ASSERT_READS(sensor, expected_mm, expected_source)                                         \
    do {                                                                                           \
        gpfw_reading actual = gpfw_robot_reading(&robot, now, sensor);                             \
        ck_assert_uint_eq(actual.range_mm, expected_mm);                                           \
        ck_assert_int_eq(actual.source, expected_source);                                          \
    } while (0)

static gpfw_robot robot;
static gpfw_sensor sensors[2];
static uint32_t now;

// From dirty memory, and so that most tests cross the clock's wrap.
static void start(void) {
    memset(&robot, 0xA5, sizeof robot);
    memset(sensors, 0xA5, sizeof sensors);
    gpfw_robot_init(&robot, sensors, 2);
    now = UINT32_MAX - 300;
}

static gpfw_report send_report(uint16_t sampled, uint32_t range_mm) {
    uint32_t ranges[] = {range_mm, range_mm};
    Wire wire;
    wire.size = gpfw_robot_report(&robot, now, &(gpfw_pose){0}, sampled, ranges, wire.bytes);
    gpfw_frame frame = frame_of(&wire);
    gpfw_report report;
    ck_assert_int_eq(gpfw_decode_report(&frame, &report), GPFW_OK);
    return report;
}

static gpfw_report sample(uint32_t range_mm) {
    return send_report(1, range_mm);
}

static gpfw_report send_pose(void) {
    return send_report(0, INVALID);
}

static void answer_with_flags(gpfw_report report, uint32_t range_mm, gpfw_source source,
                              uint8_t flags) {
    gpfw_reading readings[] = {{range_mm, source}, {range_mm, source}};
    gpfw_reply reply = {report.sequence, report.sampled, flags};
    Wire wire;
    wire.size = gpfw_encode_reply(&reply, readings, wire.bytes);
    gpfw_robot_receive(&robot, now, wire.bytes, 5);
    gpfw_robot_receive(&robot, now, wire.bytes + 5, wire.size - 5);
}

static void answer(gpfw_report report, uint32_t range_mm, gpfw_source source) {
    answer_with_flags(report, range_mm, source, 0);
}

static void answer_pose(gpfw_report report, uint8_t flags) {
    answer_with_flags(report, INVALID, STALE, flags);
}

TEST(before_any_reply_readings_are_real_and_stale) {
    start();
    ASSERT_READS(0, INVALID, STALE);
    ck_assert(!gpfw_robot_answered(&robot) && !gpfw_robot_waiting(&robot, now));
    ck_assert_uint_eq(sample(3000).clock_ms, now);
    ASSERT_READS(0, 3000, STALE);
    ASSERT_READS(1, INVALID, STALE);
    ASSERT_READS(2, INVALID, STALE);
}

TEST(sensors_that_the_robot_lacks_are_not_sent) {
    start();
    ck_assert_uint_eq(send_report(0xFFFF, 1000).sampled, 3);
}

TEST(an_obstacle_holds_while_the_next_reply_is_in_flight) {
    start();
    answer(sample(3000), 1400, VIRTUAL);
    now += 1000;
    gpfw_report next = sample(2900);
    now += GPFW_DEFAULT_TIMEOUT_MS - 1;
    ASSERT_READS(0, 1400, VIRTUAL);
    answer(next, 1300, VIRTUAL);
    now += 100;
    ASSERT_READS(0, 1300, VIRTUAL);
}

TEST(when_replies_stop_the_real_readings_return) {
    const uint32_t reals[] = {3000, CLEAR, INVALID};
    for (size_t i = 0; i < 3; i++) {
        start();
        answer_with_flags(sample(reals[i]), 1400, VIRTUAL, GPFW_FLAG_CONTACT);
        send_pose();
        now += GPFW_DEFAULT_TIMEOUT_MS - 1;
        ASSERT_READS(0, 1400, VIRTUAL);
        ck_assert(gpfw_robot_contact(&robot, now));
        now += 1;
        ASSERT_READS(0, reals[i], STALE);
        ck_assert(!gpfw_robot_contact(&robot, now));
        answer_pose(send_pose(), 0);
        ASSERT_READS(0, reals[i], STALE);
    }
}

TEST(a_reply_does_not_last_for_ever_on_a_quiet_link) {
    start();
    answer_with_flags(sample(INVALID), 1400, VIRTUAL, GPFW_FLAG_CONTACT);
    now += GPFW_DEFAULT_HOLD_MS - 1;
    ASSERT_READS(0, 1400, VIRTUAL);
    now += 1;
    for (int quarter = 0; quarter < 5; quarter++, now += (UINT32_C(1) << 30) - 500) {
        ASSERT_READS(0, INVALID, STALE);
        ck_assert(!gpfw_robot_contact(&robot, now));
    }
}

TEST(a_slightly_older_time_expires_nothing) {
    start();
    answer(sample(3000), 1400, VIRTUAL);
    now -= 3;
    ASSERT_READS(0, 1400, VIRTUAL);
}

TEST(one_lost_reply_costs_only_its_own_sensors) {
    start();
    answer(send_report(3, 3000), 1400, VIRTUAL);
    sample(2900);
    send_pose();
    answer_pose(send_pose(), 0);
    now += GPFW_DEFAULT_TIMEOUT_MS;
    ASSERT_READS(0, 2900, STALE);
    ASSERT_READS(1, 1400, VIRTUAL);
    ck_assert_uint_eq(robot.expired_reports, 2);
}

TEST(a_lost_reply_costs_nothing_once_a_newer_one_came) {
    start();
    sample(3000);
    answer(sample(3000), 1400, VIRTUAL);
    now += GPFW_DEFAULT_TIMEOUT_MS;
    ASSERT_READS(0, 1400, VIRTUAL);
}

TEST(late_repeated_and_unasked_replies_are_dropped) {
    start();
    robot.timeout_ms = 50;
    gpfw_report report = sample(3000);
    now += 50;
    answer(report, 1400, VIRTUAL);
    ASSERT_READS(0, 3000, STALE);
    report = sample(3000);
    answer((gpfw_report){.sequence = (uint16_t)(report.sequence + 256), .sampled = 1}, 9, VIRTUAL);
    answer(report, 1400, VIRTUAL);
    answer(report, 9, VIRTUAL);
    ASSERT_READS(0, 1400, VIRTUAL);
    ck_assert_uint_eq(robot.late_replies, 3);
}

TEST(an_older_reply_never_replaces_a_newer) {
    start();
    gpfw_report older = send_report(3, 3000);
    answer(sample(3000), 1300, VIRTUAL);
    answer_with_flags(older, 1400, VIRTUAL, GPFW_FLAG_CONTACT);
    ASSERT_READS(0, 1300, VIRTUAL);
    ASSERT_READS(1, 1400, VIRTUAL);
    ck_assert(!gpfw_robot_contact(&robot, now));
}

TEST(too_many_in_flight_expire_the_oldest) {
    start();
    answer(sample(3000), 1400, VIRTUAL);
    for (int i = 0; i < GPFW_MAX_IN_FLIGHT; i++)
        send_pose();
    ASSERT_READS(0, 1400, VIRTUAL);
    send_pose();
    ASSERT_READS(0, 3000, STALE);
}

TEST(a_real_hit_newer_than_the_reply_wins) {
    start();
    gpfw_report first = sample(3000);
    sample(800);
    answer(first, 1400, VIRTUAL);
    ASSERT_READS(0, 800, REAL);
    sample(1400);
    ASSERT_READS(0, 1400, REAL);
    sample(CLEAR);
    ASSERT_READS(0, 1400, VIRTUAL);
}

TEST(a_blind_sensor_is_not_given_a_range_beyond_its_recent_hit) {
    start();
    answer(sample(300), 300, REAL);
    now += 500;
    answer(sample(INVALID), 200, VIRTUAL);
    ASSERT_READS(0, 200, VIRTUAL);
    answer(sample(INVALID), 4000, VIRTUAL);
    now += 1499;
    ASSERT_READS(0, INVALID, REAL);
    now += 1;
    ASSERT_READS(0, 4000, VIRTUAL);
}

TEST(a_blind_sensor_is_clear_only_if_the_robot_trusts_the_bridge) {
    start();
    answer(sample(INVALID), CLEAR, VIRTUAL);
    ASSERT_READS(0, INVALID, REAL);
    robot.mode = GPFW_MODE_TRUST_BRIDGE;
    ASSERT_READS(0, CLEAR, VIRTUAL);
}

TEST(a_later_bridges_types_and_flags_disturb_nothing) {
    start();
    gpfw_report report = sample(3000);
    Wire wire;
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire.bytes, 0x20, report.sequence);
    gpfw_framer_put(&framer, 0x01000100, 4);
    gpfw_robot_receive(&robot, now, wire.bytes, gpfw_framer_end(&framer));
    ck_assert(gpfw_robot_waiting(&robot, now));
    answer_with_flags(report, 1400, VIRTUAL, 0xF8);
    ASSERT_READS(0, 1400, VIRTUAL);
    ck_assert(!gpfw_robot_contact(&robot, now) && robot.refusal == 0);
}

TEST(only_the_robot_can_choose_to_trust_the_bridge) {
    start();
    answer(sample(2000), 9000, VIRTUAL);
    ASSERT_READS(0, 2000, REAL);
    robot.mode = GPFW_MODE_TRUST_BRIDGE;
    ASSERT_READS(0, 9000, VIRTUAL);
    sample(1900);
    now += GPFW_DEFAULT_TIMEOUT_MS;
    ASSERT_READS(0, 1900, STALE);
}

TEST(a_stale_reply_or_fusion_off_drops_the_obstacle_at_once) {
    start();
    answer(sample(3000), 1400, VIRTUAL);
    answer(sample(2900), 2900, STALE);
    ASSERT_READS(0, 2900, STALE);
    answer(sample(2800), 1400, VIRTUAL);
    answer_pose(send_pose(), GPFW_FLAG_FUSION_OFF);
    ASSERT_READS(0, 2800, REAL);
    ck_assert_uint_eq(gpfw_robot_flags(&robot, now), GPFW_FLAG_FUSION_OFF);
}

TEST(lockstep_waits_for_the_newest_report_but_not_for_ever) {
    start();
    gpfw_report older = send_pose(), newer = send_pose();
    answer_pose(older, 0);
    ck_assert(!gpfw_robot_answered(&robot) && gpfw_robot_waiting(&robot, now));
    answer_pose(newer, 0);
    ck_assert(gpfw_robot_answered(&robot) && !gpfw_robot_waiting(&robot, now));
    send_pose();
    now += GPFW_DEFAULT_TIMEOUT_MS;
    ck_assert(!gpfw_robot_waiting(&robot, now) && !gpfw_robot_answered(&robot));
}

TEST(refusals_noise_and_echoes_are_noted) {
    start();
    Wire wire;
    wire.size = gpfw_robot_report(&robot, now, NULL, 0, NULL, wire.bytes);
    gpfw_robot_receive(&robot, now, (const uint8_t *)"login: ", 7);
    gpfw_robot_receive(&robot, now, wire.bytes, wire.size);
    ck_assert_uint_eq(robot.bad_frames, 2);
    wire.size = gpfw_encode_refusal(1, GPFW_REFUSED_VERSION, wire.bytes);
    gpfw_robot_receive(&robot, now, wire.bytes, wire.size);
    ck_assert_uint_eq(robot.refusal, GPFW_REFUSED_VERSION);
    answer_pose(send_pose(), 0);
    ck_assert_uint_eq(robot.refusal, 0);
}

// Poses at 10 Hz and ranges at 1 Hz, each answered after the next, until the sequence has wrapped.
TEST(an_obstacle_never_blinks_on_a_slow_link) {
    start();
    answer(sample(3000), 1400, VIRTUAL);
    gpfw_report previous = send_pose();
    for (int step = 0; step < 66000; step++) {
        now += 100;
        gpfw_report report = step % 10 ? send_pose() : sample(3000);
        ck_assert_uint_eq(gpfw_robot_reading(&robot, now, 0).range_mm, 1400);
        answer(previous, 1400, VIRTUAL);
        previous = report;
    }
    ck_assert_uint_eq(robot.late_replies + robot.expired_reports, 0);
}

TEST(whatever_the_bridge_says_min_mode_never_exceeds_a_real_hit) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        start();
        gpfw_report sent[4] = {{0}};
        uint32_t real = INVALID, last_hit = INVALID, last_hit_at = now;
        int virtual_count = 0;
        for (int step = 0; step < 2000; step++) {
            now += random_below(&random, random_below(&random, 30) ? 100 : 4000);
            gpfw_report *report = &sent[random_below(&random, 4)];
            if (random_below(&random, 2)) {
                answer(*report, random_range(&random, 5000), (gpfw_source)random_below(&random, 3));
            } else {
                real = random_range(&random, 5000);
                *report = sample(real);
                if (gpfw_is_hit(real))
                    last_hit = real, last_hit_at = now;
            }
            gpfw_reading reading = gpfw_robot_reading(&robot, now, 0);
            virtual_count += reading.source == VIRTUAL;
            if (reading.source != VIRTUAL)
                ck_assert_uint_eq(reading.range_mm, real);
            else if (gpfw_is_hit(real))
                ck_assert(gpfw_is_hit(reading.range_mm) && reading.range_mm < real);
            else if (real == INVALID && last_hit != INVALID && now - last_hit_at < 2000)
                ck_assert_uint_lt(reading.range_mm, last_hit);
        }
        ck_assert_int_gt(virtual_count, 50);
    }
}
