#include "base/maths.h"

#include <stdlib.h>

static double quat_dot(Quat a, Quat b) {
    return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}

Quat quat_multiply(Quat a, Quat b) {
    return (Quat){a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                  a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

Quat quat_unit(Quat q) {
    double length = sqrt(quat_dot(q, q));
    return (Quat){q.w / length, q.x / length, q.y / length, q.z / length};
}

Quat quat_from_rpy(Vec3 rpy) {
    Quat roll = {cos(rpy.x / 2), sin(rpy.x / 2), 0, 0};
    Quat pitch = {cos(rpy.y / 2), 0, sin(rpy.y / 2), 0};
    Quat yaw = {cos(rpy.z / 2), 0, 0, sin(rpy.z / 2)};
    return quat_multiply(yaw, quat_multiply(pitch, roll));
}

Vec3 quat_to_rpy(Quat q) {
    Vec3 forward = quat_rotate(q, (Vec3){1, 0, 0});
    Vec3 right = quat_rotate(q, (Vec3){0, 1, 0});
    double level = hypot(forward.x, forward.y);
    double pitch = atan2(-forward.z, level);
    if (level < 1e-9) // straight up or down, roll and yaw are one turn: call it yaw
        return (Vec3){0, pitch, atan2(-right.x, right.y)};
    Vec3 down = vec_cross(forward, right);
    return (Vec3){atan2(right.z, down.z), pitch, atan2(forward.y, forward.x)};
}

Quat quat_between(Quat a, Quat b, double share) {
    Quat turn = quat_multiply(quat_inverse(a), b);
    Vec3 axis = vec_scale((Vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
    double half = atan2(vec_length(axis), fabs(turn.w)) * share;
    axis = vec_scale(vec_unit(axis), sin(half));
    return quat_multiply(a, (Quat){cos(half), axis.x, axis.y, axis.z});
}

Pose pose_compose(Pose parent, Pose child) {
    return (Pose){pose_apply(parent, child.position),
                  quat_multiply(parent.attitude, child.attitude)};
}

Pose pose_inverse(Pose pose) {
    return (Pose){pose_unapply(pose, (Vec3){0, 0, 0}), quat_inverse(pose.attitude)};
}

bool pose_is_sane(Pose pose) {
    return vec_length(pose.position) <= WORLD_REACH &&
           fabs(quat_dot(pose.attitude, pose.attitude) - 1) < 1e-3;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *numbers, size_t count, double share) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return count > 0 ? numbers[(size_t)(share * (double)(count - 1) + 0.5)] : 0;
}
