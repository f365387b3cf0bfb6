// A virtual vehicle as a trial and a recording see a robot.
#ifndef GHOSTPOOL_TRIAL_VEHICLE_RESULT_H
#define GHOSTPOOL_TRIAL_VEHICLE_RESULT_H

#include "base/sample.h"
#include "world/fleet.h"

// From its hull to the nearest virtual thing, or `limit` if that is less; 0 in contact.
double vehicle_clearance(const World *world, size_t vehicle, double limit);

// Its pose and whether it touches anything (the pool too), with no readings. Measuring is slow;
// without it both clearances are NaN.
void vehicle_result(const World *world, size_t vehicle, bool measures, Result *result);

// Gives such a result the readings that came out in this step, in place of any that it has: those
// of as many whole sensors as fit, from `first_sensor` on. Returns the sensor with which to call
// again, or 0 if none is left.
size_t vehicle_readings(const World *world, size_t vehicle, size_t first_sensor, Result *result);

#endif
