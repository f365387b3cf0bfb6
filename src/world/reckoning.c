#include "world/reckoning.h"

// Seconds. A robot's poses are slower than snapshots, so a stretch runs from one change of pose
// to another, and is long enough to hide the uneven gaps.
static const double STRETCH = 0.3, STANDSTILL = 0.4;

static Vec3 turn_between(Quat from, Quat to) {
    Quat turn = quat_multiply(quat_inverse(from), to);
    Vec3 axis = vec_scale((Vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
    double sine = vec_length(axis);
    return sine > 1e-9 ? vec_scale(axis, 2 * atan2(sine, fabs(turn.w)) / sine) : (Vec3){0, 0, 0};
}

// No faster than over the stretch before, so that being put somewhere else is not a speed.
static Vec3 temper(Vec3 rate, Vec3 *last) {
    double speed = vec_length(rate), before = vec_length(*last);
    *last = rate;
    return speed > before ? vec_scale(rate, before / speed) : rate;
}

void reckoning_see(Reckoning *reckoning, Pose pose, double at) {
    bool moved = vec_distance(pose.position, reckoning->pose.position) > 0 ||
                 vec_length(turn_between(reckoning->pose.attitude, pose.attitude)) > 0;
    if (!reckoning->seen || at > reckoning->moved + (moved ? LONGEST_RECKONING : STANDSTILL))
        *reckoning = (Reckoning){true, .from = pose, .since = at, .moved = at};
    reckoning->pose = pose;
    reckoning->at = at;
    if (!moved)
        return;
    reckoning->moved = at;
    if (at < reckoning->since + STRETCH)
        return;
    double per_second = 1 / (at - reckoning->since);
    Vec3 way = vec_sub(pose.position, reckoning->from.position);
    Vec3 turn = turn_between(reckoning->from.attitude, pose.attitude);
    reckoning->velocity = temper(vec_scale(way, per_second), &reckoning->last_velocity);
    reckoning->spin = temper(vec_scale(turn, per_second), &reckoning->last_spin);
    reckoning->from = pose;
    reckoning->since = at;
}

Pose reckoning_pose(const Reckoning *reckoning, double now) {
    Pose pose = reckoning->pose;
    double ahead = clamp(now - reckoning->at, 0, LONGEST_RECKONING);
    pose.position = vec_add(pose.position, vec_scale(reckoning->velocity, ahead));
    double rate = vec_length(reckoning->spin), half = rate * ahead / 2;
    Vec3 axis = vec_scale(reckoning->spin, rate > 0 ? sin(half) / rate : 0);
    pose.attitude = quat_multiply(pose.attitude, (Quat){cos(half), axis.x, axis.y, axis.z});
    return pose;
}
