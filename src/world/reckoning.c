#include "world/reckoning.h"

// Seconds. A robot's poses are slower than snapshots, so a stretch runs from one change of position
// to another, and is long enough to hide the uneven gaps.
static const double STRETCH = 0.3, STANDSTILL = 0.4;

void reckoning_see(Reckoning *reckoning, Pose pose, double at) {
    bool moved = vec_distance(pose.position, reckoning->pose.position) > 0;
    if (!reckoning->seen || at > reckoning->moved + (moved ? LONGEST_RECKONING : STANDSTILL))
        *reckoning = (Reckoning){true, .from = pose.position, .since = at, .moved = at};
    reckoning->pose = pose;
    reckoning->at = at;
    if (!moved)
        return;
    reckoning->moved = at;
    if (at < reckoning->since + STRETCH)
        return;
    Vec3 velocity = vec_scale(vec_sub(pose.position, reckoning->from), 1 / (at - reckoning->since));
    // No faster than over the stretch before, so that being put somewhere else is not a speed.
    double speed = vec_length(velocity), before = vec_length(reckoning->last_velocity);
    reckoning->velocity = speed > before ? vec_scale(velocity, before / speed) : velocity;
    reckoning->last_velocity = velocity;
    reckoning->from = pose.position;
    reckoning->since = at;
}

Pose reckoning_pose(const Reckoning *reckoning, double now) {
    Pose pose = reckoning->pose;
    double ahead = clamp(now - reckoning->at, 0, LONGEST_RECKONING);
    pose.position = vec_add(pose.position, vec_scale(reckoning->velocity, ahead));
    return pose;
}
