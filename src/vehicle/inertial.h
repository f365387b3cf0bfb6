// What perfect IMUs feel on several vehicles, worked out side by side in vector registers.
#ifndef GHOSTPOOL_VEHICLE_INERTIAL_H
#define GHOSTPOOL_VEHICLE_INERTIAL_H

#include "base/navigation.h"
#include "base/width.h"
#include "vehicle/vehicle.h"

typedef struct {
    double since;  // seconds from its last sample, or 0 for its first
    Vec3 velocity; // the sensor's, in the world's frame: at that sample, and afterwards at this
    double values[MOST_NAVIGATION_VALUES]; // becomes as in INSTRUMENT_IMU
} Inertial;

// One for each state, all with this mount.
typedef void InertialsFeel(const Pose *mount, const VehicleState *states, Inertial *inertials,
                           size_t count);
FOR_EACH_WIDTH(InertialsFeel, inertials_feel);

#endif
