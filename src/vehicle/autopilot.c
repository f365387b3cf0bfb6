// Two loops: an error of depth or heading asks for a velocity, and each velocity is held by its
// known drag, a correction in proportion to the mass on that axis, and an integrator.
#include "vehicle/autopilot.h"

#include "vehicle/forces.h"
#include "vehicle/guidance.h"

#include <string.h>

// The steepest path that makes sense at this speed, less what buoyancy has been found to need.
static double pitch_to_dive(const VehicleModel *model, Helm *helm, double sink, double speed,
                            double seconds) {
    double rate = model->gain[PITCH] / 12, dive = model->handling.dive;
    double slope = sink * rate / greater(speed, 0.1);
    if (fabs(slope) < dive / 4)
        helm->trim[HEAVE] = clamp(helm->trim[HEAVE] + slope * rate / 8 * seconds, -dive, dive);
    return -clamp(slope + helm->trim[HEAVE], -dive, dive);
}

static double rate_for(const VehicleModel *model, Axis axis, double error, double limit) {
    return clamp(error * model->gain[axis] / 3, -limit, limit);
}

// Velocities through the water; NaN on each axis that is left free.
static Six velocities_for(const VehicleModel *model, VehicleState *state, Vec3 current, Six flow,
                          double depth, double seconds) {
    Helm *helm = &state->helm;
    Vec3 rpy = quat_to_rpy(state->pose.attitude);
    Setpoints aim = guidance_aim(model, state, current, depth, rpy.z);
    double turn_rate = model->handling.turn_rate, pitch = 0;
    Six wanted = {{aim.surge, aim.sway, NAN, NAN, NAN, NAN}};
    if (!isnan(aim.heading))
        wanted.on[YAW] = rate_for(model, YAW, angle_wrap(aim.heading - rpy.z), turn_rate);
    else if (helm->guidance == GUIDE_STATION)
        wanted.on[YAW] = 0;
    bool holds_depth = !isnan(aim.sink);
    if (holds_depth && model->thrusts[HEAVE])
        wanted.on[HEAVE] = rate_for(model, HEAVE, aim.sink, model->handling.cruise) - current.z +
                           sin(rpy.y) * flow.on[SURGE];
    else if (holds_depth)
        pitch = pitch_to_dive(model, helm, aim.sink, flow.on[SURGE], seconds);
    if (helm->push[PITCH] == 0 && (model->thrusts[PITCH] || holds_depth))
        wanted.on[PITCH] = rate_for(model, PITCH, pitch - rpy.y, turn_rate);
    if (helm->push[ROLL] == 0)
        wanted.on[ROLL] = rate_for(model, ROLL, -rpy.x, turn_rate);
    return wanted;
}

// Returns whether the fins can give the whole of it.
static bool set_fins(const VehicleModel *model, VehicleState *state, Axis axis, Six push,
                     Six flow) {
    bool able = true;
    for (size_t i = 0; i < model->actuator_count; i++) {
        const Actuator *fin = &model->actuators[i];
        if (fin->kind != ACTUATOR_FIN || fin->share[axis] == 0)
            continue;
        double pressure = fin_pressure(fin, flow);
        pressure = copysign(greater(fabs(pressure), 0.01), pressure);
        double angle = six_dot(six_from(fin->share), push) / (fin->lift * pressure);
        state->target[i] = actuator_level(fin, angle);
        able &= angle >= fin->low && angle <= fin->high;
    }
    return able;
}

void autopilot_steer(const VehicleModel *model, VehicleState *state, Vec3 current, Six flow,
                     double depth, double seconds) {
    Helm *helm = &state->helm;
    Six wanted = velocities_for(model, state, current, flow, depth, seconds);
    Six push = six_from(helm->push), correction = {0};
    bool held[AXES];
    for (int i = 0; i < AXES; i++) {
        held[i] = !isnan(wanted.on[i]) && (model->thrusts[i] || model->steers[i]);
        wanted.on[i] = held[i] ? wanted.on[i] : 0;
    }
    Six resistance = drag(model, wanted, vec_length(six_along(wanted)));
    resistance.on[SURGE] -= model->hull_drag * fabs(wanted.on[SURGE]) * wanted.on[SURGE];
    for (int i = 0; i < AXES; i++) {
        if (!held[i])
            continue;
        correction.on[i] = model->total[i][i] * model->gain[i] * (wanted.on[i] - flow.on[i]);
        push.on[i] = correction.on[i] - resistance.on[i] + helm->trim[i];
        if (model->thrusts[i]) { // leaving some for the other axes
            double most = model->authority[i] * (i == SURGE ? 0.9 : 0.6);
            correction.on[i] *= fabs(push.on[i]) < most || push.on[i] * correction.on[i] < 0;
            push.on[i] = clamp(push.on[i], -most, most);
            helm->by_force = true;
        }
    }
    if (model->actuator_count == 0)
        memcpy(state->target, push.on, sizeof push.on);
    bool thrusting =
        helm->by_force && actuators_allocate(model, state, push.on, vec_length(six_along(flow)));
    for (int i = 0; i < AXES; i++) {
        if (!held[i])
            continue;
        bool able = model->steers[i] ? set_fins(model, state, (Axis)i, push, flow) : thrusting;
        if (able || correction.on[i] * helm->trim[i] < 0)
            helm->trim[i] += correction.on[i] * model->gain[i] / 4 * seconds;
    }
}
