// Between an actuator's command, its level and its thrust.
#ifndef GHOSTPOOL_VEHICLE_ACTUATOR_H
#define GHOSTPOOL_VEHICLE_ACTUATOR_H

#include "vehicle/vehicle.h"

// The level that it settles at under this command.
double actuator_level(const Actuator *actuator, double command);

// A thruster's newtons, with water coming at `speed`.
static inline double actuator_thrust(const Actuator *actuator, double level, double speed) {
    if (actuator->kind == ACTUATOR_CURVE)
        return level;
    return level > 0 ? level * (actuator->ahead * level - actuator->slip * speed)
                     : -actuator->astern * level * level;
}

// Sets every thruster for this force and moment, all scaled down alike if any would pass its
// limit. Returns whether they can give the whole of it.
bool actuators_allocate(const VehicleModel *model, VehicleState *state, const double push[AXES],
                        double speed);

#endif
