#include "support/suite.h"
#include "synth/pose_history.h"

static PoseHistory history;

static Quat yawed(double degrees) {
    return quat_from_rpy((Vec3){0, 0, degrees * DEGREE});
}

static double yaw_at(double time) {
    return quat_to_rpy(pose_history_at(&history, time, 2).attitude).z / DEGREE;
}

static double x_at(double time) {
    return pose_history_at(&history, time, 2).position.x;
}

TEST(positions_and_attitudes_blend_at_their_own_rates) {
    for (int i = 0; i <= 20; i++)
        pose_history_add_attitude(&history, i * 0.05, yawed(170 + i));
    for (int i = 0; i <= 3; i++)
        pose_history_add_position(&history, i * 0.3, (Vec3){i * 0.15, 0, 1});
    ASSERT_NEAR(x_at(0.4), 0.2, 1e-9);
    ASSERT_NEAR(yaw_at(0.525), -179.5, 1e-6);
    ASSERT_NEAR(pose_history_known_until(&history), 0.9, 1e-9);
}

TEST(motion_is_carried_on_only_briefly) {
    pose_history_add_attitude(&history, 0, yawed(0));
    pose_history_add_attitude(&history, 1, yawed(10));
    pose_history_add_position(&history, 0, (Vec3){0, 0, 0});
    pose_history_add_position(&history, 1, (Vec3){1, 0, 0});
    ASSERT_NEAR(x_at(1.2), 1.2, 1e-9);
    ASSERT_NEAR(yaw_at(1.2), 12, 1e-6);
    ASSERT_NEAR(x_at(9), 1.5, 1e-9);
    ASSERT_NEAR(x_at(-0.2), -0.2, 1e-9);
}

TEST(a_long_gap_is_not_taken_for_motion) {
    pose_history_add_attitude(&history, 0, yawed(0));
    pose_history_add_position(&history, 0, (Vec3){0, 0, 0});
    pose_history_add_position(&history, 60, (Vec3){6, 0, 0});
    ASSERT_NEAR(x_at(59.5), 6, 1e-9);
    ASSERT_NEAR(x_at(60.4), 6, 1e-9);
}

TEST(a_fast_source_still_leaves_seconds_of_history) {
    pose_history_add_attitude(&history, 0, yawed(0));
    for (int i = 0; i <= 10000; i++)
        pose_history_add_position(&history, i * 0.001, (Vec3){sin(i * 0.001), 0, 0});
    ASSERT_NEAR(x_at(5.5), sin(5.5), 1e-4);
}
