// CTDs and magnetometers, as a scene describes them. A device's `type` is a SeaSensorType.
#ifndef GHOSTPOOL_SCENE_SEA_SENSOR_H
#define GHOSTPOOL_SCENE_SEA_SENSOR_H

#include "base/sea_reading.h"
#include "scene/device.h"

typedef struct {
    double noise[SEA_VALUES]; // deviations, in the units of a SeaReading
} SeaSensorSettings;

extern const DeviceKind SEA_SENSOR;

#endif
