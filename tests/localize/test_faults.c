#include "base/sense.h"
#include "localize/trial.h"
#include "support/suite.h"

static Faults faults;

static Pose at(double x, double y) {
    return (Pose){{x, y, 1}, {1, 0, 0, 0}};
}

TEST(dead_reckoning_errs_by_the_stated_amounts_and_ranges_lag) {
    FaultSpec spec = {.speed_error = 0.02, .heading_drift = 3 * DEGREE / 60, .lag = 0.75};
    faults_start(&faults, &spec, NULL, 1);
    Pose reported = at(0, 0);
    for (int i = 0; i <= 600; i++)
        reported = faults_move(&faults, i * 0.1, at(i * 0.05, 0));
    ASSERT_NEAR(fabs(position_error(reported, at(0, 0)) - 30), 0.6, 0.01);
    ASSERT_NEAR(heading_error(reported, at(0, 0)), 3 * DEGREE, 1e-9);
    ASSERT_NEAR(fabs(reported.position.y), 30 * 1.5 * DEGREE, 0.03);
    ASSERT_NEAR(faults_lagged_pose(&faults).position.x, 30 - 0.375, 1e-9);
}

TEST(typical_ranges_have_two_centimetres_of_noise_and_a_tenth_are_false) {
    enum { DRAWS = 20000 };
    faults_start(&faults, &TYPICAL_FAULTS, NULL, 1);
    double lost = 0, late = 0, early = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        double error = faults_range(&faults, 20) - 20;
        lost += !reading_is_hit(error);
        late += error > 0.1;
        early += error < -0.1;
        squares += fabs(error) <= 0.1 ? error * error : 0;
    }
    ASSERT_NEAR(lost / DRAWS, 0.03, 0.005);
    ASSERT_NEAR(late / DRAWS, 0.07, 0.005);
    ASSERT_NEAR(early / DRAWS, 0.03, 0.005);
    ASSERT_NEAR(sqrt(squares / (DRAWS - lost - late - early)), 0.02, 0.001);
}

TEST(the_compass_is_pulled_aside_only_near_walls) {
    Pool *pool = box_pool();
    faults_start(&faults, &(FaultSpec){.compass_error = 20 * DEGREE}, pool, 1);
    double worst = 0;
    for (int i = 0; i < 80; i++)
        worst =
            greater(worst, heading_error(faults_move(&faults, i, at(i * 0.1 - 4, 2)), at(0, 0)));
    ASSERT_NEAR(worst, 20 * DEGREE, 1e-9);
    ASSERT_NEAR(heading_error(faults_move(&faults, 80, at(0, 0)), at(0, 0)), 0, 1e-9);
    pool_release(pool);
}
