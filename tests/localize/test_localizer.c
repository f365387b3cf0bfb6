#include "base/sense.h"
#include "localize/trial.h"
#include "support/suite.h"

static Trial trial;
static Localizer localizer;

static Fix run(double seconds) {
    double end = trial.report.time + seconds;
    Fix fix;
    do {
        trial_step(&trial);
        fix = trial_localize(&trial, &localizer);
    } while (trial.report.time < end);
    return fix;
}

static Fix settle(const Pool *pool, Outfit outfit, uint64_t seed) {
    trial_start(&trial, pool, outfit, seed);
    localizer_start(&localizer, pool, (LocalizerStart){.uncertainty = ROUGH_START});
    ck_assert_int_eq(run(0).lost, LOST_UNCERTAIN);
    Fix fix = run(outfit == RANGE_RING ? 30 : 60);
    ck_assert_int_eq(fix.lost, LOST_NOT);
    return fix;
}

static void check_kidnapping(Pool *pool, Outfit outfit, int seeds, double notice, double find,
                             double tolerance) {
    for (int seed = 1; seed <= seeds; seed++) {
        settle(pool, outfit, (uint64_t)seed);
        Fix fix;
        trial_kidnap(&trial);
        double then = trial.report.time;
        // It may also slip back on to the walls without having been lost.
        do
            fix = run(0);
        while (!fix.lost && position_error(fix.pose, trial.truth) > tolerance &&
               trial.report.time < then + find);
        ck_assert_msg(trial.report.time < then + notice, "seed %d noticed late", seed);
        ck_assert(fix.lost || outfit == PING360_ONLY);
        ck_assert_double_lt(position_error(fix.pose, trial.truth), 4 * fix.uncertainty.position);
        fix = run(find);
        ck_assert_msg(!fix.lost && position_error(fix.pose, trial.truth) < tolerance,
                      "seed %d was not found", seed);
    }
    pool_release(pool);
}

TEST(a_kidnapped_robot_is_lost_and_then_found) {
    check_kidnapping(box_pool(), RANGE_RING, SEEDS, 15, 40, 0.06);
    check_kidnapping(irregular_pool(), RANGE_RING, SEEDS, 15, 40, 0.06);
}

TEST(a_kidnapped_robot_with_only_a_ping360_is_found_too) {
    check_kidnapping(box_pool(), PING360_ONLY, 5, 40, 120, 0.5);
}

TEST(without_ranges_it_grows_unsure_then_lost_until_they_return) {
    Pool *pool = box_pool();
    Fix fix = settle(pool, RANGE_RING, 1);
    double sure = fix.uncertainty.position;
    while (trial.report.time < 90) {
        trial_step(&trial);
        for (size_t i = 0; i < trial.count; i++)
            trial.observations[i] =
                observation_of_range(trial.report.time, trial.report.pose,
                                     &(SensorSpec){.mount = POSE_IDENTITY, .max = 30},
                                     i % 2 ? READING_CLEAR : READING_INVALID);
        fix = trial_localize(&trial, &localizer);
        if (trial.report.time < 45 || trial.report.time > 55)
            ck_assert_int_eq(fix.lost, trial.report.time < 45 ? LOST_NOT : LOST_NO_WALLS);
    }
    ck_assert_double_gt(fix.uncertainty.position, 4 * sure);
    fix = run(10);
    ck_assert_int_eq(fix.lost, LOST_NOT);
    ck_assert_double_lt(position_error(fix.pose, trial.truth), 0.05);
    pool_release(pool);
}

TEST(a_diver_who_stays_in_two_beams_is_never_taken_for_a_wall) {
    Pool *pool = box_pool();
    int steps = 0, lost = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        settle(pool, RANGE_RING, seed);
        while (trial.report.time < 60) {
            trial_step(&trial);
            for (size_t i = 0; i < 2; i++) {
                double *range = trial.observations[i].echoes.ranges;
                *range = lesser(*range, 0.6);
            }
            Fix fix = trial_localize(&trial, &localizer);
            ck_assert(fix.lost || position_error(fix.pose, trial.truth) < 0.1);
            lost += fix.lost != LOST_NOT;
            steps++;
        }
    }
    ck_assert_int_lt(lost, steps / 10);
    pool_release(pool);
}

TEST(a_restart_carries_on_from_the_last_fix) {
    Pool *pool = irregular_pool();
    Fix fix = settle(pool, RANGE_RING, 2);
    ck_assert_double_gt(position_error(trial.report.pose, trial.truth), 0.2);
    localizer_start(&localizer, pool,
                    (LocalizerStart){.correction = fix.correction, .uncertainty = fix.uncertainty});
    for (int step = 0; step < 100; step++) {
        fix = run(0);
        ck_assert(!fix.lost && !fix.jumped);
        ck_assert_double_lt(position_error(fix.pose, trial.truth), 0.06);
        ck_assert_double_lt(heading_error(fix.pose, trial.truth), DEGREE);
    }
    pool_release(pool);
}

TEST(an_earlier_pose_is_placed_where_the_robot_then_was) {
    Pool *pool = box_pool();
    for (Outfit outfit = RANGE_RING; outfit <= PING360_ONLY; outfit++) {
        Fix then = settle(pool, outfit, 3);
        Report report = trial.report;
        Fix now = then;
        while (trial.report.time < report.time + 1) {
            trial_step(&trial);
            now = localizer_update(&localizer, trial.report, NULL, 0);
        }
        Pose placed = localizer_place(&localizer, report.pose, report.time);
        ck_assert_double_lt(position_error(placed, then.pose),
                            position_error(now.pose, then.pose) / 2);
    }
    pool_release(pool);
}

TEST(insane_input_changes_nothing) {
    Pool *pool = irregular_pool();
    settle(pool, RANGE_RING, 4);
    static Localizer spared;
    spared = localizer;
    Observation bad[5];
    for (size_t i = 0; i < 5; i++)
        bad[i] = trial.observations[0];
    bad[0].reported.position.x = NAN;
    bad[1].mount.attitude = (Quat){0, 0, 0, 0};
    bad[2].echoes = (Echoes){2, {1e300, NAN}};
    bad[3].time = INFINITY;
    bad[4].width = NAN;
    Report broken = trial.report;
    broken.pose.position.y = 1e30;
    ck_assert_int_eq(localizer_update(&localizer, broken, bad, 5).lost, LOST_BAD_REPORT);
    trial_step(&trial);
    Fix fix = localizer_update(&localizer, trial.report, bad, 5);
    Fix expected = localizer_update(&spared, trial.report, NULL, 0);
    ck_assert_int_eq(fix.lost, LOST_NOT);
    ck_assert(position_error(fix.pose, expected.pose) == 0);
    pool_release(pool);
}

TEST(without_walls_it_is_always_lost) {
    Pool *pool = box_pool(), *none = pool_of(POOL_NONE, (Vec3){0, 0, 0}, NULL);
    trial_start(&trial, pool, RANGE_RING, 1);
    localizer_start(&localizer, none, (LocalizerStart){.uncertainty = {0.01, 0.01}});
    Fix fix = run(10);
    ck_assert_int_eq(fix.lost, LOST_NO_WALLS);
    ck_assert_double_lt(position_error(fix.pose, trial.report.pose), 1e-6);
    pool_release(pool);
    pool_release(none);
}
