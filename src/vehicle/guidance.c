#include "vehicle/guidance.h"

static Vec3 level(Vec3 vector) {
    return (Vec3){vector.x, vector.y, 0};
}

static double cruising_speed(const VehicleModel *model, const Helm *helm) {
    return isnan(helm->speed) ? model->handling.cruise : fabs(helm->speed);
}

// Points up into the current, so as to make good this course over the ground.
static Setpoints hold_course(const VehicleModel *model, Vec3 course, double speed, Vec3 current,
                             double heading) {
    double set = course.x * current.y - course.y * current.x;
    double crab = speed > 0 ? asin(clamp(set / speed, -0.9, 0.9)) : 0;
    Setpoints aim = {.heading = atan2(course.y, course.x) - crab, .surge = speed};
    if (model->thrusts[YAW]) // it can turn on the spot, so it does that first
        aim.surge *= greater(0, cos(aim.heading - heading));
    aim.sway = model->thrusts[SWAY] ? 0 : NAN;
    return aim;
}

static Setpoints keep_station(const VehicleModel *model, const VehicleState *state, Vec3 current,
                              double heading) {
    const Helm *helm = &state->helm;
    Vec3 gap = level(vec_sub(helm->station, state->pose.position));
    double distance = vec_length(gap), speed = cruising_speed(model, helm);
    if (!model->thrusts[YAW])
        return hold_course(model, vec_unit(gap), speed, current, heading);
    bool far = distance > 2 * model->handling.arrival;
    double closing = lesser(speed, model->gain[SURGE] / (model->thrusts[SWAY] ? 4 : 12) * distance);
    Vec3 way = vec_sub(vec_scale(vec_unit(gap), closing), level(current));
    Setpoints aim = {.heading = helm->heading,
                     .surge = way.x * cos(heading) + way.y * sin(heading),
                     .sway = way.y * cos(heading) - way.x * sin(heading)};
    if (!model->thrusts[SWAY]) {
        aim.sway = NAN;
        if (far || vec_length(way) > 0.05)
            aim.heading = atan2(way.y, way.x);
    } else if (far && isnan(aim.heading)) {
        aim.heading = atan2(gap.y, gap.x);
    }
    return aim;
}

static bool leg_is_done(const VehicleModel *model, const VehicleState *state) {
    Vec3 end = state->helm.route.points[state->helm.next];
    Vec3 gap = vec_sub(end, state->pose.position), leg = level(vec_sub(end, state->helm.from));
    double arrival = model->handling.arrival;
    bool awaits_depth = !model->boat && model->thrusts[HEAVE] && fabs(gap.z) > arrival;
    // One that steers by fins may miss a point, and would circle it for ever.
    bool passed = !model->thrusts[YAW] && vec_dot(gap, leg) < 0;
    return passed || (vec_length(level(gap)) < arrival && !awaits_depth);
}

static void take_next_leg(Helm *helm) {
    helm->from = helm->route.points[helm->next++];
    if (helm->next < helm->route.count)
        return;
    if (helm->route.loops && helm->route.count > 1)
        helm->next = 0;
    else
        helm->guidance = GUIDE_STATION;
}

// Line of sight: it makes for a point on the leg, some way ahead of itself.
static Setpoints follow_leg(const VehicleModel *model, const VehicleState *state, Vec3 current,
                            double heading) {
    const Helm *helm = &state->helm;
    Vec3 gap = level(vec_sub(helm->station, state->pose.position));
    Vec3 along = vec_unit(level(vec_sub(helm->station, helm->from)));
    if (model->thrusts[YAW] && vec_length(gap) < model->handling.arrival) // depth is still to come
        return keep_station(model, state, current, heading);
    double speed = cruising_speed(model, helm);
    double ahead = greater(2 * model->handling.arrival, 4 * speed / model->gain[YAW]);
    Vec3 sight = vec_along(gap, along, -greater(0, vec_dot(gap, along) - ahead));
    return hold_course(model, vec_unit(sight), speed, current, heading);
}

Setpoints guidance_aim(const VehicleModel *model, VehicleState *state, Vec3 current, double depth,
                       double heading) {
    Helm *helm = &state->helm;
    bool straight = !isnan(helm->speed) && helm->push[SWAY] == 0;
    if (helm->guidance == GUIDE_NONE)
        return (Setpoints){helm->depth - depth, helm->heading, helm->speed, straight ? 0 : NAN};
    if (helm->guidance == GUIDE_ROUTE && leg_is_done(model, state))
        take_next_leg(helm);
    if (helm->guidance == GUIDE_ROUTE)
        helm->station = helm->route.points[helm->next];
    Setpoints aim = helm->guidance == GUIDE_ROUTE ? follow_leg(model, state, current, heading)
                                                  : keep_station(model, state, current, heading);
    aim.sink = model->boat ? NAN : helm->station.z - state->pose.position.z;
    return aim;
}
