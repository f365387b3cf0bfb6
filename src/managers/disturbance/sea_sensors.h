// What a CTD or a magnetometer reads.
#ifndef GHOSTPOOL_MANAGERS_DISTURBANCE_SEA_SENSORS_H
#define GHOSTPOOL_MANAGERS_DISTURBANCE_SEA_SENSORS_H

#include "scene/sea_sensor.h"
#include "world/robots.h"

// With `number` 0, or for a robot that is nowhere, nothing in it is known. Its noise is a function
// of the seed, the robot, the sensor and the number; the anomaly has none.
SeaReading sea_sensor_sample(const World *world, const WorldRobot *robot, const Device *device,
                             uint64_t number);

#endif
