// The disturbance manager: keeps the sea that a client supplies, samples the virtual vehicles' CTDs
// and magnetometers, and tells when a vehicle leaves what the scene has data for. It steps after
// the fleet. Currents, wind and waves need no stepping: see ocean/sea.h.
#ifndef GHOSTPOOL_MANAGERS_DISTURBANCE_DISTURBANCE_H
#define GHOSTPOOL_MANAGERS_DISTURBANCE_DISTURBANCE_H

#include "managers/manager.h"
#include "scene/sea_sensor.h"
#include "world/robots.h"

extern const Manager DISTURBANCE_MANAGER;

// The newest reading of one of the robot's devices, which must be a SEA_SENSOR. A real robot's is
// taken now, at its last pose.
SeaReading disturbance_reading(const World *world, const WorldRobot *robot, size_t device);

// In place of any earlier ones, until the clock is put back. It retains them.
void disturbance_supply(World *world, const Fields *fields);

#endif
