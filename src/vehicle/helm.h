// Giving a vehicle orders: by actuator, by force, or through its autopilots. An order stands until
// another replaces it. One to an actuator turns off the autopilots that used it, and a force the
// one that held its axis.
#ifndef GHOSTPOOL_VEHICLE_HELM_H
#define GHOSTPOOL_VEHICLE_HELM_H

#include "base/frame.h"
#include "vehicle/vehicle.h"

// An input is an actuator's index, or one of these. INPUT_PUSH + an Axis is a force or moment.
enum {
    INPUT_PUSH = MOST_ACTUATORS,
    INPUT_DEPTH = INPUT_PUSH + AXES,
    INPUT_HEADING,
    INPUT_SPEED, // ahead, through the water
    VEHICLE_INPUTS,
};

// "rudder", "surge", "depth" and so on; NULL if this model has no such input.
const char *helm_input_name(const VehicleModel *model, int input);

// The input with this name, or -1 with ERROR_INPUT and a text that lists the model's inputs.
int helm_find_input(const VehicleModel *model, const char *name, Error *error);

// From what people write (degrees, in the scene's frame) to what helm_set takes.
double helm_read_value(const VehicleModel *model, int input, Frame frame, double written);

// A value past a limit counts as the limit. One that is not finite puts the input at rest, or
// turns its autopilot off.
void helm_set(const VehicleModel *model, VehicleState *state, int input, double value);

// Commands the first `count` actuators, each from -1 (its lowest) through 0 (at rest) to 1.
void helm_set_shares(const VehicleModel *model, VehicleState *state, const double *shares,
                     size_t count);

// Follows straight legs from where it is, at the speed that is held or else at its cruising speed.
// The points are borrowed until the next order. A boat ignores their depths.
void helm_follow(VehicleState *state, Itinerary route);

// Goes to a point and stays, facing the heading that is held, if one is. A vehicle that cannot
// hover circles there, or drifts and comes back. It may be called every step, to chase something.
void helm_keep_station(VehicleState *state, Vec3 point);

// Autopilots off, and every actuator at rest.
void helm_stop(VehicleState *state);

#endif
