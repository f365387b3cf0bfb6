// The navigation manager: samples every robot's IMUs, pressure sensors, compasses, GPS receivers
// and DVLs at their rates. It steps after the fleet.
#ifndef GHOSTPOOL_MANAGERS_NAVIGATION_NAVIGATION_H
#define GHOSTPOOL_MANAGERS_NAVIGATION_NAVIGATION_H

#include "managers/manager.h"
#include "scene/navigation_device.h"
#include "world/robots.h"

extern const Manager NAVIGATION_MANAGER;

// The newest reading of one of the robot's devices, good until the next step; or NULL if that is
// not a navigation sensor.
const NavigationReading *navigation_reading(const World *world, const WorldRobot *robot,
                                            size_t device);

#endif
