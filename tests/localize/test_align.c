#include "geometry/beam.h"
#include "localize/align.h"
#include "localize/trial.h"
#include "support/suite.h"

static Trial trial;
static Observation logged[800];
static size_t count;
static Pose reported, truth; // half way through the log
static Error error;

static void log_ring(const Pool *pool, uint64_t seed) {
    trial_start(&trial, pool, RANGE_RING, seed);
    for (count = 0; trial.report.time < 10;) {
        trial_step(&trial);
        for (size_t i = 0; i < trial.count; i++)
            logged[count++] = trial.observations[i];
        if (trial.report.time <= 5) {
            reported = trial.report.pose;
            truth = trial.truth;
        }
    }
}

static Alignment aligned(const Pool *pool, Uncertainty doubt) {
    Alignment alignment;
    ck_assert_msg(align(pool, logged, count, (Correction){0, 0, 0}, doubt, &alignment, &error),
                  "%s", error.text);
    return alignment;
}

static void check_closed(Pool *pool, size_t alternatives) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        log_ring(pool, seed);
        Alignment found = aligned(pool, ROUGH_START);
        Pose pose = correction_apply(found.correction, reported);
        ck_assert_double_lt(position_error(pose, truth),
                            lesser(0.05, 4 * found.uncertainty.position));
        ck_assert_double_lt(heading_error(pose, truth),
                            lesser(DEGREE, 4 * found.uncertainty.heading));
        ck_assert_double_lt(found.uncertainty.position, 0.05);
        ASSERT_NEAR(found.residual, 0.03, 0.02);
        ASSERT_NEAR(found.inlier_share, 0.85, 0.13);
        ck_assert_int_eq(found.open, ALIGN_OPEN_NOT);
        ck_assert_uint_eq(found.alternative_count, alternatives);
        ck_assert(found.settled_by_start);
    }
    pool_release(pool);
}

TEST(an_irregular_pool_has_one_answer_a_box_two_and_a_square_four) {
    check_closed(irregular_pool(), 0);
    check_closed(box_pool(), 1);
    check_closed(pool_of(POOL_BOX, (Vec3){7, 7, 2}, NULL), 3);
}

TEST(a_vague_start_does_not_settle_which_end_of_a_box_it_is) {
    Pool *pool = box_pool();
    log_ring(pool, 1);
    Alignment found = aligned(pool, (Uncertainty){10, PI});
    ck_assert(!found.settled_by_start);
    ck_assert_uint_eq(found.alternative_count, 1);
    Pose other = correction_apply(found.alternatives[0], reported);
    ck_assert_double_lt(position_error(correction_apply((Correction){0, 0, PI}, other), truth),
                        0.1);
    pool_release(pool);
}

TEST(a_round_pool_leaves_the_rotation_open_even_as_a_mesh) {
    Mesh mesh = mesh_cylinder(4, 4, 4);
    Pool *pools[] = {round_pool(), pool_of(POOL_MESH, (Vec3){0, 0, 0}, &mesh)};
    mesh_free(&mesh);
    for (size_t i = 0; i < 2; i++) {
        log_ring(pools[i], 1);
        Alignment found = aligned(pools[i], ROUGH_START);
        ck_assert_int_eq(found.open, ALIGN_OPEN_ROTATION);
        ck_assert_double_lt(vec_length(found.pivot), 0.01);
        ASSERT_NEAR(vec_length(correction_apply(found.correction, reported).position),
                    vec_length(truth.position), 0.05);
        ck_assert_double_gt(found.uncertainty.heading, 5 * DEGREE);
        ck_assert_uint_eq(found.alternative_count, 0);
        pool_release(pools[i]);
    }
}

TEST(one_wall_leaves_the_answer_open_along_it) {
    Pool *pool = box_pool();
    Faults faults;
    faults_start(&faults, &TYPICAL_FAULTS, pool, 1);
    SensorSpec sensor = {.mount = POSE_IDENTITY, .max = 30};
    for (count = 0; count < 100; count++) {
        double t = (double)count / 100;
        truth = (Pose){{2 * t - 1, 0.5, 1}, quat_from_rpy((Vec3){0, 0, PI / 2 + 0.4 * sin(9 * t)})};
        reported = correction_apply((Correction){0.3, -0.4, 0.2}, truth);
        double range = beam_find_pool(&(Beam){.pose = truth, .max = 30}, pool).range;
        logged[count] = observation_of_range(t, reported, &sensor, faults_range(&faults, range));
    }
    Alignment found = aligned(pool, ROUGH_START);
    Pose pose = correction_apply(found.correction, reported);
    ck_assert_int_eq(found.open, ALIGN_OPEN_SLIDE);
    ASSERT_NEAR(fabs(found.slide.x), 1, 0.01);
    ASSERT_NEAR(pose.position.y, truth.position.y, 0.03);
    ck_assert_double_lt(heading_error(pose, truth), DEGREE);
    ck_assert_double_gt(found.uncertainty.position, 0.3);
    ck_assert_uint_ge(found.alternative_count, 3); // any other wall would do
    pool_release(pool);
}

TEST(one_turn_of_a_ping360_held_still_is_enough) {
    Pool *pool = box_pool();
    trial_start(&trial, pool, PING360_ONLY, 1);
    trial.speed = 0;
    for (count = 0; count < 400; count++) {
        trial_step(&trial);
        if (count == 0)
            reported = trial.report.pose;
        logged[count] = trial.observations[0];
        logged[count].reported.position.x = reported.position.x;
        logged[count].reported.position.y = reported.position.y;
    }
    Alignment found = aligned(pool, ROUGH_START);
    Pose pose = correction_apply(found.correction, logged[399].reported);
    ck_assert_double_lt(position_error(pose, trial.truth), 0.05);
    ck_assert_double_lt(heading_error(pose, trial.truth), DEGREE);
    ck_assert_int_eq(found.open, ALIGN_OPEN_NOT);
    pool_release(pool);
}

TEST(a_log_that_cannot_be_aligned_is_refused_with_advice) {
    Pool *pool = irregular_pool(), *other = pool_of(POOL_BOX, (Vec3){4, 3, 2}, NULL);
    Alignment found;
    log_ring(pool, 3);
    ck_assert(!align(other, logged, count, (Correction){0, 0, 0}, ROUGH_START, &found, &error));
    ASSERT_CONTAINS(error.text, "check the pool's size");
    ck_assert(!align(pool, logged, 3, (Correction){0, 0, 0}, ROUGH_START, &found, &error));
    ASSERT_CONTAINS(error.text, "log at least 8");
    ck_assert(!align(pool, logged, count, (Correction){NAN, 0, 0}, ROUGH_START, &found, &error));
    ASSERT_CONTAINS(error.text, "rough start");
    pool_release(pool);
    pool_release(other);
}
