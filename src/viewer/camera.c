#include "viewer/camera.h"

static const double FIELD_OF_VIEW = 42 * DEGREE; // of the area's height
static const double STEEPEST = 89 * DEGREE;

static double focal_length(Area area) {
    return greater(area.height, 1) / 2 / tan(FIELD_OF_VIEW / 2);
}

Gaze gaze_of(const Viewpoint *viewpoint, Area area) {
    bool flat = viewpoint->mode == VIEW_PLAN;
    double yaw = flat ? viewpoint->plan_yaw
                      : viewpoint->yaw + (viewpoint->mode == VIEW_FOLLOW ? viewpoint->heading : 0);
    Quat attitude = quat_from_rpy((Vec3){0, flat ? -PI / 2 : -viewpoint->tilt, yaw});
    double distance = viewpoint->distance, back = flat ? 4 * distance + 200 : distance;
    Gaze gaze = {.ahead = quat_rotate(attitude, (Vec3){1, 0, 0}),
                 .right = quat_rotate(attitude, (Vec3){0, 1, 0}),
                 .up = quat_rotate(attitude, (Vec3){0, 0, -1}),
                 .flat = flat,
                 .centre = {area.x + area.width / 2, area.y + area.height / 2},
                 .focal = focal_length(area) / (flat ? distance : 1),
                 .near = distance / 100,
                 .far = flat ? 2 * back + 12000 : 400 * distance + 2000,
                 .distance = distance};
    gaze.eye = vec_along(viewpoint->target, gaze.ahead, -back);
    return gaze;
}

double gaze_scale(const Gaze *gaze, Vec3 point) {
    return gaze->flat ? gaze->focal : gaze->focal / greater(gaze_depth(gaze, point), gaze->near);
}

bool gaze_project(const Gaze *gaze, Vec3 point, Point *on_screen) {
    Vec3 offset = vec_sub(point, gaze->eye);
    double scale = gaze_scale(gaze, point);
    *on_screen = (Point){gaze->centre.x + scale * vec_dot(offset, gaze->right),
                         gaze->centre.y - scale * vec_dot(offset, gaze->up)};
    return gaze_depth(gaze, point) >= gaze->near;
}

Ray gaze_ray(const Gaze *gaze, Point on_screen) {
    Vec3 aside = vec_along(vec_scale(gaze->right, (on_screen.x - gaze->centre.x) / gaze->focal),
                           gaze->up, (gaze->centre.y - on_screen.y) / gaze->focal);
    return gaze->flat ? (Ray){vec_add(gaze->eye, aside), gaze->ahead}
                      : (Ray){gaze->eye, vec_unit(vec_add(gaze->ahead, aside))};
}

Vec3 bounds_corner(Bounds bounds, int corner) {
    return (Vec3){corner & 1 ? bounds.high.x : bounds.low.x,
                  corner & 2 ? bounds.high.y : bounds.low.y,
                  corner & 4 ? bounds.high.z : bounds.low.z};
}

static double distance_to_fit(const Viewpoint *viewpoint, Bounds bounds, Area area) {
    const double filled = 0.88;
    Gaze gaze = gaze_of(viewpoint, area);
    double distance = 1;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 offset = vec_sub(bounds_corner(bounds, corner), viewpoint->target);
        double share = greater(fabs(vec_dot(offset, gaze.right)) / greater(area.width, 1),
                               fabs(vec_dot(offset, gaze.up)) / greater(area.height, 1));
        distance = greater(distance, 2 * focal_length(area) * share / filled -
                                         (gaze.flat ? 0 : vec_dot(offset, gaze.ahead)));
    }
    return distance;
}

void viewpoint_frame(Viewpoint *viewpoint, Bounds bounds, Area area) {
    viewpoint->target = bounds_centre(bounds);
    viewpoint->distance = distance_to_fit(viewpoint, bounds, area);
    // Perspective makes the near side the larger, so the middle of the picture is off the centre.
    for (int round = 0; round < 3; round++) {
        Gaze gaze = gaze_of(viewpoint, area);
        Bounds seen = BOUNDS_EMPTY;
        for (int corner = 0; corner < 8; corner++) {
            Point at;
            gaze_project(&gaze, bounds_corner(bounds, corner), &at);
            seen = bounds_include(seen, (Vec3){gaze.centre.x - at.x, gaze.centre.y - at.y, 0});
        }
        viewpoint_pan(viewpoint, (Point){bounds_centre(seen).x, bounds_centre(seen).y}, area);
        viewpoint->distance = distance_to_fit(viewpoint, bounds, area);
    }
}

void viewpoint_reset(Viewpoint *viewpoint, Bounds bounds, Area area) {
    Vec3 size = bounds_size(bounds);
    viewpoint->plan_yaw = size.x > 1.2 * size.y ? -PI / 2 : 0;
    viewpoint->yaw = viewpoint->plan_yaw + 20 * DEGREE;
    viewpoint->tilt = 44 * DEGREE;
    viewpoint_frame(viewpoint, bounds, area);
}

void viewpoint_turn(Viewpoint *viewpoint, Point by) {
    const Area any = {0, 0, 1, 1};
    double rate = (viewpoint->mode == VIEW_FLY ? 0.15 : 0.3) * DEGREE;
    Vec3 eye = gaze_of(viewpoint, any).eye;
    viewpoint->yaw = angle_wrap(viewpoint->yaw + by.x * rate);
    viewpoint->tilt = clamp(viewpoint->tilt + by.y * rate, -STEEPEST, STEEPEST);
    if (viewpoint->mode == VIEW_FLY)
        viewpoint->target = vec_along(eye, gaze_of(viewpoint, any).ahead, viewpoint->distance);
}

void viewpoint_pan(Viewpoint *viewpoint, Point by, Area area) {
    Gaze gaze = gaze_of(viewpoint, area);
    double scale = gaze_scale(&gaze, viewpoint->target);
    viewpoint->target =
        vec_along(vec_along(viewpoint->target, gaze.right, -by.x / scale), gaze.up, by.y / scale);
}

void viewpoint_zoom(Viewpoint *viewpoint, double notches) {
    viewpoint->distance = clamp(viewpoint->distance * pow(0.87, notches), 0.3, WORLD_REACH);
}

void viewpoint_fly(Viewpoint *viewpoint, Vec3 way, double seconds) {
    Gaze gaze = gaze_of(viewpoint, (Area){0, 0, 1, 1});
    Vec3 ahead = gaze.flat ? gaze.up : gaze.ahead;
    if (viewpoint->mode == VIEW_ORBIT)
        ahead = vec_unit((Vec3){ahead.x, ahead.y, 0});
    Vec3 step = vec_add(vec_along(vec_scale(ahead, way.x), gaze.right, way.y), (Vec3){0, 0, way.z});
    viewpoint->target = vec_along(viewpoint->target, step, 0.4 * viewpoint->distance * seconds);
}

// It lags a little, which smooths a robot that is placed only a few times a second.
void viewpoint_follow(Viewpoint *viewpoint, Pose robot, double seconds) {
    double turn = angle_wrap(quat_to_rpy(robot.attitude).z - viewpoint->heading);
    viewpoint->target = vec_between(viewpoint->target, robot.position, 1 - exp(-seconds / 0.2));
    viewpoint->heading += turn * (1 - exp(-seconds / 0.8));
}
