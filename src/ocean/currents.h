// The models of moving water and air. Each is a pure function, so a world can go to any time.
#ifndef GHOSTPOOL_OCEAN_CURRENTS_H
#define GHOSTPOOL_OCEAN_CURRENTS_H

#include "ocean/sea_spec.h"

#include <stdint.h>

// Its mean is zero.
Vec3 wander_at(const Wander *wander, uint64_t seed, double time);

// In pascals, from the wind 10 m up, with the drag of Large and Pond (1981).
Vec3 wind_stress(Vec3 wind);

// Twice the Earth's rate of turn about the upright, in rad/s.
double coriolis_parameter(double latitude);

// Ekman's steady spiral. The latitude must be off the equator.
Vec3 ekman_current(Vec3 stress, double viscosity, double density, double latitude, double depth);

// All the currents of a spec together, in m/s.
Vec3 currents_at(const SeaSpec *spec, double density, uint64_t seed, double depth, double time);

#endif
