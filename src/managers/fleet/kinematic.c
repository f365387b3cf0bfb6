#include "managers/fleet/stages.h"

static double cruising_speed(const VehicleModel *model, const Helm *helm) {
    return isnan(helm->speed) || helm->speed == 0 ? model->handling.cruise : fabs(helm->speed);
}

// Where it gets to along its route, or towards its station, by going this far.
static Vec3 advance(Helm *helm, Vec3 at, double distance) {
    for (size_t legs = 0; legs <= helm->route.count; legs++) {
        Vec3 goal = helm->guidance == GUIDE_ROUTE ? helm->route.points[helm->next] : helm->station;
        double left = vec_distance(at, goal);
        if (left > distance)
            return vec_between(at, goal, distance / left);
        at = goal;
        distance -= left;
        if (helm->guidance != GUIDE_ROUTE)
            break;
        helm->next = (helm->next + 1) % helm->route.count;
        if (helm->next == 0 && !helm->route.loops) {
            helm->guidance = GUIDE_STATION;
            helm->station = goal;
        }
    }
    return at;
}

static Quat turned(Quat attitude, Vec3 rotation) {
    double angle = vec_length(rotation);
    if (angle == 0)
        return attitude;
    Vec3 half = vec_scale(rotation, sin(angle / 2) / angle);
    return quat_unit(quat_multiply(attitude, (Quat){cos(angle / 2), half.x, half.y, half.z}));
}

static bool has_no_order(const Helm *helm) {
    for (int axis = 0; axis < AXES; axis++)
        if (helm->push[axis] != 0)
            return false;
    return helm->guidance == GUIDE_NONE && isnan(helm->speed) && isnan(helm->depth) &&
           isnan(helm->heading);
}

bool kinematic_step(const VehicleModel *model, VehicleState *state, double seconds) {
    Helm *helm = &state->helm;
    if (has_no_order(helm)) {
        state->velocity = state->spin = (Vec3){0, 0, 0};
        return true;
    }
    Pose pose = state->pose;
    Quat to_body = quat_inverse(pose.attitude);
    double cruise = cruising_speed(model, helm), heading = helm->heading;
    Vec3 own = {isnan(helm->speed) ? helm->push[SURGE] : helm->speed, helm->push[SWAY],
                helm->push[HEAVE]};
    Vec3 spin = {helm->push[ROLL], helm->push[PITCH], helm->push[YAW]};
    // By the attitude in the middle of the step, so that a steady turn keeps to its circle.
    Vec3 way =
        quat_rotate(turned(pose.attitude, vec_scale(spin, seconds / 2)), vec_scale(own, seconds));
    if (helm->guidance != GUIDE_NONE) {
        way = vec_sub(advance(helm, pose.position, cruise * seconds), pose.position);
        heading = isnan(heading) && hypot(way.x, way.y) > 1e-9 ? atan2(way.y, way.x) : heading;
        spin = (Vec3){0, 0, 0};
    } else if (!isnan(helm->depth)) {
        way.z = clamp(helm->depth - pose.position.z, -cruise * seconds, cruise * seconds);
    }
    if (!isnan(heading)) {
        double most = model->handling.turn_rate,
               turn = angle_wrap(heading - quat_to_rpy(pose.attitude).z);
        turn = fabs(turn) < 1e-12 ? 0 : clamp(turn / seconds, -most, most);
        spin = vec_add(spin, quat_rotate(to_body, (Vec3){0, 0, turn}));
    }
    pose = (Pose){vec_add(pose.position, way), turned(pose.attitude, vec_scale(spin, seconds))};
    state->diverged = !pose_is_sane(pose);
    if (state->diverged)
        return false;
    state->pose = pose;
    state->velocity = quat_rotate(quat_inverse(pose.attitude), vec_scale(way, 1 / seconds));
    state->spin = spin;
    return true;
}
