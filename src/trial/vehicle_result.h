// A virtual vehicle as a trial and a recording see a robot.
#ifndef GHOSTPOOL_TRIAL_VEHICLE_RESULT_H
#define GHOSTPOOL_TRIAL_VEHICLE_RESULT_H

#include "base/sample.h"
#include "world/fleet.h"

// From its hull to the nearest virtual thing, or `limit` if that is less; 0 in contact.
double vehicle_clearance(const World *world, size_t vehicle, double limit);

// Its pose, whether it touches anything (the pool too), and the readings that came out in this
// step, as many as fit. Measuring is slow; without it both clearances are NaN.
void vehicle_result(const World *world, size_t vehicle, bool measures, Result *result);

#endif
