// Turns a vehicle's standing orders into commands for its actuators. The autopilots know the true
// state and the current. A model with no actuators is ideal: the first six of its targets are a
// force and a moment, which act at once.
#ifndef GHOSTPOOL_VEHICLE_AUTOPILOT_H
#define GHOSTPOOL_VEHICLE_AUTOPILOT_H

#include "vehicle/six.h"
#include "vehicle/vehicle.h"

// `flow` is its velocity through the water, and `depth` is under the surface.
void autopilot_steer(const VehicleModel *model, VehicleState *state, Vec3 current, Six flow,
                     double depth, double seconds);

#endif
