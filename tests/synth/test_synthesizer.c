#include "base/random.h"
#include "support/suite.h"
#include "synth/synthesizer.h"

// A world that the test answers by hand.
static struct {
    Synthesizer *synthesizer;
    bool connected;
    uint64_t asked, delivered;
    SenseRequest request;
    Result result;
} bench;

static bool ask(void *context, uint64_t id, const SenseRequest *request) {
    (void)context;
    bench.asked = id;
    bench.request = *request;
    return bench.connected;
}

static void deliver(void *context, uint64_t tag, const Result *result) {
    (void)context;
    ck_assert_uint_eq(tag, bench.delivered++); // once each, and in order
    bench.result = *result;
}

static void start(double latency) {
    RobotSpec robot = {.sensor_count = 1, .sensors = {{.max = 20, .latency = latency}}};
    bench.synthesizer = synthesizer_new(
        &robot,
        &(SynthesizerSetup){.mode = FUSION_MIN, .deadline = 0.02, .pose_timeout = 1, .ask = ask});
    bench.connected = true;
}

// An x of INFINITY leaves the pose out.
static void submit(double time, double x, double real) {
    Sample sample = {time, x != INFINITY, {{x, 0, 1}, {1, 0, 0, 0}}, 1, {{.range = real}},
                     {0},  false};
    synthesizer_submit(bench.synthesizer, &sample, time,
                       (Recipient){deliver, NULL, synthesizer_totals(bench.synthesizer)->samples});
}

static Fused answer(uint64_t id, double ghost) {
    SenseReply reply = {
        .reading_count = 1, .readings = {{.ghost = ghost, .pool = INFINITY}}, .clearance = 1};
    synthesizer_take_reply(bench.synthesizer, id, &reply, 0);
    return bench.result.readings[0].fused;
}

TEST(a_blind_sensor_waits_two_seconds_after_a_near_hit) {
    start(0);
    submit(10, 0, 0.3);
    ck_assert_double_eq(answer(bench.asked, 4).range, 0.3);
    submit(10.5, 0, READING_INVALID);
    ck_assert_double_nan(answer(bench.asked, 4).range);
    submit(12, 0, READING_INVALID);
    ck_assert_double_eq(answer(bench.asked, 4).range, 4);
}

TEST(a_reboot_does_not_make_a_near_hit_old) {
    start(0);
    submit(1000, 0, 0.3);
    answer(bench.asked, 4);
    submit(0.1, 0, READING_INVALID);
    ck_assert(bench.request.jumped);
    ck_assert_double_nan(answer(bench.asked, 4).range);
    submit(2.2, 0, READING_INVALID);
    ck_assert_double_eq(answer(bench.asked, 4).range, 4);
}

TEST(past_the_deadline_the_real_reading_goes_through_once) {
    start(0);
    submit(1, 0, 7);
    ASSERT_NEAR(synthesizer_expire(bench.synthesizer, 1.019), 1.02, 1e-9);
    ck_assert_uint_eq(bench.delivered, 0);
    ck_assert_double_infinite(synthesizer_expire(bench.synthesizer, 1.021));
    Fused fused = answer(bench.asked, 2);
    ck_assert(bench.delivered == 1 && fused.range == 7 && fused.source == SOURCE_STALE);
}

TEST(a_contact_in_a_late_reply_is_told_with_the_next) {
    start(0);
    submit(1, 0, 7);
    synthesizer_expire(bench.synthesizer, 2);
    SenseReply late = {.reading_count = 1, .contact_count = 1};
    synthesizer_take_reply(bench.synthesizer, bench.asked, &late, 2);
    for (int i = 0; i < 2; i++) {
        submit(2 + i, 0, 7);
        answer(bench.asked, 2);
        ck_assert(bench.result.contact == (i == 0));
    }
}

TEST(ranges_without_a_pose_use_a_fresh_one_or_go_stale) {
    start(0);
    submit(0, INFINITY, 5);
    ck_assert_int_eq(bench.result.stale, STALE_NO_POSE);
    submit(1, 1, 5);
    submit(1.1, 1.05, 5);
    submit(1.2, INFINITY, 5);
    ASSERT_NEAR(bench.request.pose.position.x, 1.1, 1e-9);
    submit(2.2, INFINITY, 5);
    synthesizer_expire(bench.synthesizer, 2.2);
    ck_assert_int_eq(bench.result.stale, STALE_NO_POSE);
    submit(2.3, NAN, 5);
    ck_assert_int_eq(bench.result.stale, STALE_BAD_POSE);
}

TEST(a_lagging_sensor_is_cast_from_where_the_robot_was) {
    start(0.8);
    for (int i = 0; i <= 40; i++)
        submit(i * 0.1, i * 0.05, READING_CLEAR);
    ASSERT_NEAR(bench.request.beams[0].pose.position.x, 1.6, 1e-9);
    ASSERT_NEAR(bench.request.pose.position.x, 2, 1e-9);
}

TEST(a_flood_overflows_into_stale_results) {
    start(0);
    for (int i = 0; i < MOST_PENDING + 10; i++)
        submit(0, 0, 5);
    ck_assert_uint_eq(synthesizer_totals(bench.synthesizer)->stale[STALE_OVERFLOW], 10);
}

static double any_reading(Random *random) {
    double kind = random_between(random, 0, 1);
    return kind < 0.15  ? READING_INVALID
           : kind < 0.3 ? READING_CLEAR
                        : random_between(random, 0.05, 20);
}

static void check_min(void *context, const Result *result) {
    FusedReading reading = result->readings[0];
    if (reading_is_hit(reading.real))
        ck_assert_double_le(reading.fused.range, reading.real);
    if (reading.fused.source != SOURCE_VIRTUAL)
        ck_assert(isnan(reading.real) ? isnan(reading.fused.range)
                                      : reading.fused.range == reading.real);
    ck_assert_double_le(result->waited, 0.02 + 0.005);
    *(int *)context += reading.fused.source == SOURCE_VIRTUAL;
}

// The world answers late, twice, out of order, with anything, or not at all.
TEST(in_min_mode_no_result_is_farther_than_a_real_hit) {
    int virtuals = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        Random random = {seed};
        RobotSpec robot = {.sensor_count = 1, .pool = {.shape = seed % 2 ? POOL_BOX : POOL_NONE}};
        bench.synthesizer = synthesizer_new(&robot, &(SynthesizerSetup){.mode = FUSION_MIN,
                                                                        .deadline = 0.02,
                                                                        .pose_timeout = 1,
                                                                        .ask = ask,
                                                                        .observe = check_min,
                                                                        .context = &virtuals});
        bench.delivered = 0;
        for (int step = 0; step < 1000; step++) {
            double now = step * 0.004;
            bench.connected = random_bits(&random) % 10;
            submit(now, random_bits(&random) % 20 ? 0 : NAN, any_reading(&random));
            SenseReply reply = {.reading_count = 1};
            reply.readings[0].ghost = any_reading(&random);
            reply.readings[0].pool = random_between(&random, 0, 20);
            synthesizer_take_reply(bench.synthesizer, bench.asked - random_bits(&random) % 8,
                                   &reply, now);
            synthesizer_expire(bench.synthesizer, now);
        }
        ck_assert_uint_eq(bench.delivered + synthesizer_pending(bench.synthesizer), 1000);
        synthesizer_free(bench.synthesizer);
    }
    ck_assert_int_gt(virtuals, 2000);
}

TEST(one_damaged_time_does_not_make_a_near_hit_old) {
    start(0);
    const double times[] = {12, 2.2, 12.3};
    for (size_t i = 0; i < 3; i++) {
        submit(times[i], 0, i == 0 ? 0.3 : READING_INVALID);
        ck_assert_int_eq(answer(bench.asked, 4).source, SOURCE_REAL);
    }
}

TEST(the_hull_is_not_swept_across_an_outage_of_the_pose) {
    start(0);
    submit(0, -4, 5);
    submit(0.1, NAN, 5);
    submit(0.2, -3.9, 5);
    ck_assert(!bench.request.jumped);
    submit(60, NAN, 5);
    submit(120, 4, 5);
    ck_assert(bench.request.jumped);
}

TEST(only_a_played_sample_is_virtual_and_not_the_robots_own_of_that_sensor) {
    start(0);
    submit(1, 0, 0.5);
    ck_assert_double_eq(answer(bench.asked, 5).range, 0.5);
    Sample played;
    sample_start(&played, 1.05);
    played.readings[played.count++] = (RealReading){.range = READING_INVALID};
    synthesizer_submit_played(bench.synthesizer, &played, 1.05, (Recipient){deliver, NULL, 1});
    ck_assert_int_eq(bench.request.fusion, FUSION_VIRTUAL);
    ck_assert_double_eq(answer(bench.asked, 5).range, 5);
    submit(1.1, 0, READING_INVALID);
    ck_assert_int_eq(bench.request.fusion, FUSION_MIN);
    ck_assert_double_nan(answer(bench.asked, 5).range);
}
