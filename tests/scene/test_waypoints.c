#include "scene/scene.h"
#include "support/suite.h"

#include <stdio.h>

// Three sides of a 3-4-5 triangle, at 2 m/s.
static Pose pose_after(const char *more, Frame frame, double time) {
    char text[256];
    snprintf(text, sizeof text,
             "{shape: sphere, radius: 1, speed: 2, waypoints: [[1, 1, 2], [4, 1, 2], [4, 5, 2]]%s}",
             more);
    Obstacle obstacle;
    Error error = {0};
    ck_assert_msg(obstacle_parse(&obstacle, "text", text, frame, 1, &error), "%s", error.text);
    Pose pose = obstacle_pose_at(&obstacle, time);
    obstacle_clear(&obstacle);
    return pose;
}

static void assert_at(Pose pose, double x, double y, double yaw) {
    ASSERT_NEAR(pose.position.x, x, 1e-9);
    ASSERT_NEAR(pose.position.y, y, 1e-9);
    ASSERT_NEAR(quat_to_rpy(pose.attitude).z / DEGREE, yaw, 1e-6);
}

TEST(an_obstacle_loops_bounces_or_stops_and_faces_its_way) {
    assert_at(pose_after("", FRAME_NED, 1), 3, 1, 0);
    assert_at(pose_after("", FRAME_NED, 4.75), 2.5, 3, atan2(-4, -3) / DEGREE);
    assert_at(pose_after("", FRAME_NED, 7), 3, 1, 0);
    assert_at(pose_after(", repeat: bounce", FRAME_NED, 4), 4, 4, -90);
    assert_at(pose_after(", repeat: once", FRAME_NED, 99), 4, 5, 90);
    assert_at(pose_after(", rpy: [0, 0, 10]", FRAME_NED, 2), 4, 2, 10);
    assert_at(pose_after(", position: [-3, 1, 2]", FRAME_NED, 1), -1, 1, 0);
    assert_at(pose_after("", FRAME_ENU, 1), 1, 3, 90);
}
