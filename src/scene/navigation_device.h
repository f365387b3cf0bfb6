// Navigation sensors, as a scene describes them (docs/vehicles.md).
#ifndef GHOSTPOOL_SCENE_NAVIGATION_DEVICE_H
#define GHOSTPOOL_SCENE_NAVIGATION_DEVICE_H

#include "base/navigation.h"
#include "scene/device.h"
#include "vehicle/flaws.h"

typedef struct {
    Flaws flaws[3]; // an IMU's accelerometer, gyro and attitude; the others have only the first
    double deepest; // a GPS has a fix while its aerial is no deeper than this
    size_t beams;   // a DVL's index among the robot's beam sensors
} NavigationSettings;

// A device's `type` is its Instrument.
extern const DeviceKind NAVIGATION_DEVICE;
extern const char *const INSTRUMENT_NAMES[];

// A `dvl` is a beam sensor. On a virtual vehicle it gets a device too, of the same name, for its
// velocity. This reads that from the sensor's map and adds it; there must be room.
void devices_add_dvl(const DeviceText *text, const RobotSpec *robot, size_t sensor,
                     Devices *devices);

#endif
