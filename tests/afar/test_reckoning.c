#include "support/suite.h"
#include "world/reckoning.h"

static Pose at_x(double x) {
    return (Pose){{x, 0, 1}, POSE_IDENTITY.attitude};
}

// Snapshots at 20 Hz, from `first` up to `end`, of something whose pose changes with every
// `hold`th.
static void watch(Reckoning *reckoning, int first, int end, int hold, double start, double speed) {
    for (int i = first; i < end; i++)
        reckoning_see(reckoning, at_x(start + speed * 0.05 * (i - i % hold)), 0.05 * i);
}

TEST(it_goes_straight_on_for_a_second_and_no_more) {
    Reckoning reckoning = {0};
    watch(&reckoning, 0, 41, 1, 3, 2);
    ASSERT_NEAR(reckoning_pose(&reckoning, 2.4).position.x, 3 + 2 * 2.4, 1e-9);
    ASSERT_NEAR(reckoning_pose(&reckoning, 60).position.x, 3 + 2 * 3.0, 1e-9);
    ASSERT_NEAR(reckoning_pose(&reckoning, 1).position.x, 3 + 2 * 2.0, 1e-9);
}

TEST(poses_that_are_slower_than_snapshots_give_the_true_speed) {
    Reckoning reckoning = {0};
    watch(&reckoning, 0, 41, 5, 0, 2);
    ASSERT_NEAR(reckoning.velocity.x, 2, 1e-9);
}

TEST(being_put_somewhere_else_is_not_a_speed) {
    Reckoning reckoning = {0};
    watch(&reckoning, 0, 40, 1, 0, 0.5);
    for (int i = 40; i < 80; i++) {
        watch(&reckoning, i, i + 1, 1, 100, 0.5);
        ck_assert_double_le(vec_length(reckoning.velocity), 0.5 + 1e-9);
    }
}

TEST(one_that_has_stopped_stays_where_it_is) {
    Reckoning reckoning = {0};
    watch(&reckoning, 0, 41, 1, 0, 2);
    watch(&reckoning, 41, 51, 1, 4, 0);
    ASSERT_NEAR(reckoning_pose(&reckoning, 3).position.x, 4, 1e-9);
}
