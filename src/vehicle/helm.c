#include "vehicle/helm.h"

#include "base/text.h"
#include "vehicle/actuator.h"

#include <string.h>

// Far past any actuator, and small enough to add and multiply.
static const double LARGEST_ORDER = 1e12;

static bool can_move(const VehicleModel *model, Axis axis) {
    return model->thrusts[axis] || model->steers[axis];
}

const char *helm_input_name(const VehicleModel *model, int input) {
    if (input >= 0 && (size_t)input < model->actuator_count)
        return model->actuators[input].name;
    if (input >= INPUT_PUSH && input < INPUT_DEPTH)
        return model->thrusts[input - INPUT_PUSH] ? AXIS_NAMES[input - INPUT_PUSH] : NULL;
    if (input == INPUT_DEPTH && !model->boat && (model->thrusts[HEAVE] || can_move(model, PITCH)))
        return "depth";
    if (input == INPUT_HEADING && can_move(model, YAW))
        return "heading";
    return input == INPUT_SPEED && model->thrusts[SURGE] ? "speed" : NULL;
}

int helm_find_input(const VehicleModel *model, const char *name, Error *error) {
    const char *names[VEHICLE_INPUTS + 1] = {0};
    size_t named = 0;
    for (int input = 0; input < VEHICLE_INPUTS; input++) {
        const char *own = helm_input_name(model, input);
        if (own && strcmp(own, name) == 0)
            return input;
        if (own)
            names[named++] = own;
    }
    char advice[512] = "it has none";
    if (named > 0)
        text_suggest(name, names, advice, sizeof advice);
    error_set(error, ERROR_INPUT, "%s has no input '%s'; %s", model->name, name, advice);
    return -1;
}

double helm_read_value(const VehicleModel *model, int input, Frame frame, double written) {
    if (input < INPUT_PUSH)
        return model->actuators[input].kind == ACTUATOR_FIN ? written * DEGREE : written;
    if (input == INPUT_HEADING)
        return (frame == FRAME_ENU ? 90 - written : written) * DEGREE;
    bool flips = input < INPUT_DEPTH && input != INPUT_PUSH + SURGE && input != INPUT_PUSH + ROLL;
    return flips && frame == FRAME_ENU ? -written : written;
}

static Axis depth_axis(const VehicleModel *model) {
    return model->thrusts[HEAVE] ? HEAVE : PITCH;
}

// Takes an axis from the autopilots, and centres the fins that they had on it.
static void release(const VehicleModel *model, VehicleState *state, Axis axis) {
    Helm *helm = &state->helm;
    bool guided = helm->guidance != GUIDE_NONE;
    bool held[AXES] = {[YAW] = guided || (axis == YAW && !isnan(helm->heading)),
                       [PITCH] = guided || (axis == PITCH && !isnan(helm->depth))};
    for (size_t i = 0; i < model->actuator_count; i++) {
        const Actuator *fin = &model->actuators[i];
        if (fin->kind == ACTUATOR_FIN &&
            ((held[YAW] && fin->share[YAW] != 0) || (held[PITCH] && fin->share[PITCH] != 0)))
            state->target[i] = 0;
    }
    helm->guidance = GUIDE_NONE;
    helm->push[axis] = helm->trim[axis] = 0;
    if (axis == SURGE)
        helm->speed = NAN;
    if (axis == YAW)
        helm->heading = NAN;
    if (axis == depth_axis(model))
        helm->depth = NAN;
}

static void set_actuator(const VehicleModel *model, VehicleState *state, size_t index,
                         double command) {
    const Actuator *actuator = &model->actuators[index];
    bool fin = actuator->kind == ACTUATOR_FIN;
    for (int axis = 0; axis < AXES; axis++)
        if (fin ? actuator->share[axis] != 0 : model->thrusts[axis])
            release(model, state, (Axis)axis);
    if (!fin && state->helm.by_force) { // the others must not be left running
        actuators_allocate(model, state, state->helm.push, 0);
        state->helm.by_force = false;
    }
    state->target[index] = isnan(command) ? 0 : actuator_level(actuator, command);
}

static void set_autopilot(const VehicleModel *model, VehicleState *state, int input, double value) {
    Helm *helm = &state->helm;
    Axis axis = input == INPUT_SPEED ? SURGE : input == INPUT_HEADING ? YAW : depth_axis(model);
    double *held = input == INPUT_SPEED     ? &helm->speed
                   : input == INPUT_HEADING ? &helm->heading
                                            : &helm->depth;
    bool joins_guidance = input == INPUT_SPEED
                              ? helm->guidance != GUIDE_NONE
                              : input == INPUT_HEADING && helm->guidance == GUIDE_STATION;
    if (!joins_guidance && (isnan(value) || helm->guidance != GUIDE_NONE))
        release(model, state, axis);
    helm->push[axis] = 0;
    *held = value;
}

void helm_set(const VehicleModel *model, VehicleState *state, int input, double value) {
    Helm *helm = &state->helm;
    if (!helm_input_name(model, input))
        return;
    value = isfinite(value) ? clamp(value, -LARGEST_ORDER, LARGEST_ORDER) : NAN;
    if (input < INPUT_PUSH) {
        set_actuator(model, state, (size_t)input, value);
    } else if (input < INPUT_DEPTH) {
        release(model, state, (Axis)(input - INPUT_PUSH));
        helm->push[input - INPUT_PUSH] = isnan(value) ? 0 : value;
        helm->by_force = true;
    } else {
        set_autopilot(model, state, input, value);
    }
    helm->engaged = helm->guidance != GUIDE_NONE || !isnan(helm->depth) || !isnan(helm->heading) ||
                    !isnan(helm->speed);
    if (model->actuator_count == 0)
        memcpy(state->target, helm->push, sizeof helm->push);
    else if (helm->by_force)
        actuators_allocate(model, state, helm->push, 0);
}

void helm_set_shares(const VehicleModel *model, VehicleState *state, const double *shares,
                     size_t count) {
    for (size_t i = 0; i < count && i < model->actuator_count; i++) {
        const Actuator *actuator = &model->actuators[i];
        double span = fabs((shares[i] > 0 ? actuator->high : actuator->low) - actuator->rest);
        helm_set(model, state, (int)i, actuator->rest + shares[i] * span);
    }
}

void helm_follow(VehicleState *state, Itinerary route) {
    Helm *helm = &state->helm;
    if (route.count == 0) {
        helm_stop(state);
        return;
    }
    helm->engaged = true;
    helm->guidance = GUIDE_ROUTE;
    helm->route = route;
    helm->next = 0;
    helm->from = state->pose.position;
    helm->station = route.points[0];
    helm->heading = NAN;
}

void helm_keep_station(VehicleState *state, Vec3 point) {
    state->helm.engaged = true;
    state->helm.guidance = GUIDE_STATION;
    state->helm.station = point;
}

void helm_stop(VehicleState *state) {
    state->helm = (Helm){.depth = NAN, .heading = NAN, .speed = NAN};
    memset(state->target, 0, sizeof state->target);
}
