// From a route or a station to the depth, heading and velocity to hold just now.
#ifndef GHOSTPOOL_VEHICLE_GUIDANCE_H
#define GHOSTPOOL_VEHICLE_GUIDANCE_H

#include "vehicle/vehicle.h"

// Each is NaN if it is left free.
typedef struct {
    double sink; // how much deeper it should be
    double heading;
    double surge, sway; // through the water, level
} Setpoints;

// Moves on to the next waypoint when one is reached.
Setpoints guidance_aim(const VehicleModel *model, VehicleState *state, Vec3 current, double depth,
                       double heading);

#endif
