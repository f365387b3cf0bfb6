// Vectors, rotations and poses. Metres and radians; the world is north-east-down and a body is
// forward-right-down.
#ifndef GHOSTPOOL_BASE_MATHS_H
#define GHOSTPOOL_BASE_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define PI 3.14159265358979323846
#define DEGREE (PI / 180)

// Nothing in a world lies farther from its origin than this, in metres.
#define WORLD_REACH 1e6

typedef struct {
    double x, y, z;
} Vec3;

typedef struct {
    double w, x, y, z; // of length one
} Quat;

// Takes points from a thing's own frame to its parent's.
typedef struct {
    Vec3 position;
    Quat attitude;
} Pose;

#define POSE_IDENTITY ((Pose){.attitude = {.w = 1}})

// Unlike fmin and fmax these are single instructions; they are not for NaN.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

// The same angle between -PI and PI.
static inline double angle_wrap(double angle) {
    return remainder(angle, 2 * PI);
}

static inline Vec3 vec_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec_scale(Vec3 v, double factor) {
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

// from + step * factor
static inline Vec3 vec_along(Vec3 from, Vec3 step, double factor) {
    return vec_add(from, vec_scale(step, factor));
}

static inline Vec3 vec_between(Vec3 a, Vec3 b, double share) {
    return vec_along(a, vec_sub(b, a), share);
}

static inline double vec_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec_length(Vec3 v) {
    return sqrt(vec_dot(v, v));
}

static inline double vec_distance(Vec3 a, Vec3 b) {
    return vec_length(vec_sub(a, b));
}

// The zero vector stays zero.
static inline Vec3 vec_unit(Vec3 v) {
    double length = vec_length(v);
    return length > 0 ? vec_scale(v, 1 / length) : v;
}

static inline Vec3 vec_abs(Vec3 v) {
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline Vec3 vec_min(Vec3 a, Vec3 b) {
    return (Vec3){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static inline Vec3 vec_max(Vec3 a, Vec3 b) {
    return (Vec3){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

static inline Quat quat_inverse(Quat q) {
    return (Quat){q.w, -q.x, -q.y, -q.z};
}

static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 axis = {q.x, q.y, q.z};
    Vec3 twice = vec_scale(vec_cross(axis, v), 2);
    return vec_add(vec_along(v, twice, q.w), vec_cross(axis, twice));
}

static inline Vec3 pose_apply(Pose pose, Vec3 point) {
    return vec_add(pose.position, quat_rotate(pose.attitude, point));
}

// From the parent's frame into the pose's own.
static inline Vec3 pose_unapply(Pose pose, Vec3 point) {
    return quat_rotate(quat_inverse(pose.attitude), vec_sub(point, pose.position));
}

// First b, then a.
Quat quat_multiply(Quat a, Quat b);
Quat quat_unit(Quat q);

// x is roll, y pitch and z yaw; the rotation is Rz(yaw) Ry(pitch) Rx(roll).
Quat quat_from_rpy(Vec3 rpy);
Vec3 quat_to_rpy(Quat q);

// The shorter way round. A share outside 0 to 1 goes on turning at the same rate.
Quat quat_between(Quat a, Quat b, double share);

Pose pose_compose(Pose parent, Pose child);
Pose pose_inverse(Pose pose);

// Finite, within WORLD_REACH, and with a real rotation.
bool pose_is_sane(Pose pose);

// The value that `share` of the numbers lie below; 0 if there are none. It sorts them.
double quantile(double *numbers, size_t count, double share);

#endif
