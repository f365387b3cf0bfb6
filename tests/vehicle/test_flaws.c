#include "support/suite.h"
#include "vehicle/flaws.h"

static double read_once(Flaws flaws, double value) {
    flaws_apply(&flaws, 1, &(Random){0}, &(double){0}, &value, 1);
    return value;
}

TEST(bias_comes_before_the_dead_zone_and_the_resolution) {
    Flaws flaws = {.bias = {0.25}, .dead_zone = 0.5, .resolution = 0.2};
    ASSERT_NEAR(read_once(flaws, 0.2), 0, 1e-12);
    ASSERT_NEAR(read_once(flaws, 0.3), 0.6, 1e-12);
    ASSERT_NEAR(read_once(flaws, -1.3), -1, 1e-12);
    ck_assert_double_eq(read_once((Flaws){0}, 1.234), 1.234);
}

TEST(noise_is_normal_and_drift_grows_as_the_root_of_time) {
    enum { TRIALS = 40000 };
    Random random = {1};
    double sum = 0, squares = 0, beyond_two = 0, drifted = 0;
    for (int i = 0; i < TRIALS; i++) {
        double value = 0, wander = 0;
        flaws_apply(&(Flaws){.noise = 3}, 1, &random, &wander, &value, 1);
        sum += value;
        squares += value * value;
        beyond_two += fabs(value) > 6;
        for (int j = 0; j < 8; j++) {
            value = 0;
            flaws_apply(&(Flaws){.drift = 0.1}, 2, &random, &wander, &value, 1);
        }
        drifted += value * value;
    }
    ASSERT_NEAR(sum / TRIALS, 0, 0.05);
    ASSERT_NEAR(sqrt(squares / TRIALS), 3, 0.04);
    ASSERT_NEAR(beyond_two / TRIALS, 0.0455, 0.004);
    ASSERT_NEAR(sqrt(drifted / TRIALS), 0.1 * sqrt(16), 0.006);
}
