#include "support/suite.h"
#include "viewer/camera.h"

static const Area AREA = {100, 40, 800, 600};

TEST(the_ray_through_a_projected_point_meets_it) {
    const Vec3 point = {500003, -2, 7};
    for (ViewMode mode = VIEW_ORBIT; mode < VIEW_MODES; mode++) {
        Gaze gaze = gaze_of(&(Viewpoint){mode, {500000, 0, 5}, 12, 0.7, 0.5, -PI / 2, 1}, AREA);
        Point at;
        ck_assert(gaze_project(&gaze, point, &at));
        Ray ray = gaze_ray(&gaze, at);
        ASSERT_NEAR(vec_length(vec_cross(vec_sub(point, ray.origin), ray.direction)), 0, 1e-6);
    }
}

TEST(a_plan_is_not_mirrored) {
    Gaze gaze = gaze_of(&(Viewpoint){.mode = VIEW_PLAN, .distance = 10}, AREA);
    Point north, east;
    gaze_project(&gaze, (Vec3){1, 0, 0}, &north);
    gaze_project(&gaze, (Vec3){0, 1, 30}, &east);
    ck_assert(north.y < 340 && east.x > 500);
    ASSERT_NEAR(340 - north.y, east.x - 500, 1e-9);
}

TEST(a_first_view_holds_everything_and_fills_the_area) {
    const Bounds bounds = {{-40, -5, 0}, {10, 5, 3}};
    for (ViewMode mode = VIEW_ORBIT; mode < VIEW_MODES; mode++) {
        Viewpoint viewpoint = {.mode = mode, .distance = 1};
        viewpoint_reset(&viewpoint, bounds, AREA);
        Gaze gaze = gaze_of(&viewpoint, AREA);
        double left = INFINITY, right = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            Point at;
            ck_assert(gaze_project(&gaze, bounds_corner(bounds, corner), &at));
            ck_assert(area_holds(AREA, at));
            left = lesser(left, at.x);
            right = greater(right, at.x);
        }
        ck_assert_double_gt(right - left, 0.8 * AREA.width);
    }
}

TEST(flying_turns_about_the_eye_and_orbiting_about_the_target) {
    Viewpoint fly = {.mode = VIEW_FLY, .distance = 10}, orbit = {.distance = 10};
    viewpoint_turn(&fly, (Point){300, 50});
    viewpoint_turn(&orbit, (Point){300, 0});
    ASSERT_NEAR(vec_distance(gaze_of(&fly, AREA).eye, (Vec3){-10, 0, 0}), 0, 1e-9);
    ASSERT_NEAR(vec_distance(gaze_of(&orbit, AREA).eye, (Vec3){0, -10, 0}), 0, 1e-9);
}
