#include "support/suite.h"
#include "trial/verdict.h"

static const Checks CHECKS = {.any = true, .clearance = 0.2, .within = NAN, .stale = NAN};

// At 10 Hz, with one sensor.
static void add(Trial *trial, StaleCause stale, int count, double *time) {
    static Result result = {.placed = true, .pose.attitude.w = 1, .count = 1};
    result.stale = stale;
    result.clearance = stale ? NAN : 1;
    result.readings[0].fused.source = stale ? SOURCE_STALE : SOURCE_REAL;
    for (int i = 0; i < count; i++) {
        result.time = *time += 0.1;
        trial_add(trial, &result);
    }
}

static Verdict judge(int fused_before, StaleCause stale, int count, int fused_after) {
    Trial trial;
    double time = 100;
    trial_start(&trial, &CHECKS);
    add(&trial, STALE_NOT, fused_before, &time);
    add(&trial, stale, count, &time);
    add(&trial, STALE_NOT, fused_after, &time);
    return verdict_of(&trial);
}

TEST(only_the_few_seconds_in_which_the_world_starts_are_not_counted) {
    ck_assert_int_eq(judge(0, STALE_NO_WORLD, 49, 100).outcome, OUTCOME_PASS);
    ck_assert_int_eq(judge(0, STALE_NO_WORLD, 51, 100).outcome, OUTCOME_INCONCLUSIVE);
    ck_assert_int_eq(judge(1, STALE_NO_WORLD, 4, 100).outcome, OUTCOME_INCONCLUSIVE);
    ck_assert_int_eq(judge(0, STALE_LATE, 4, 100).outcome, OUTCOME_INCONCLUSIVE);
    ck_assert_int_eq(judge(0, STALE_NO_WORLD, 4, 0).outcome, OUTCOME_INCONCLUSIVE);
}

TEST(a_clearance_that_was_never_measured_is_not_called_infinite) {
    ck_assert_str_eq(judge(0, STALE_NO_WORLD, 4, 0).findings[0].text,
                     "no clearance measured (at least 0.2 m)");
    ck_assert_str_eq(judge(4, STALE_NOT, 0, 0).findings[0].text,
                     "least clearance 1.000 m (at least 0.2 m)");
}
