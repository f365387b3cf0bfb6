// A scene's multibeam, imaging, side-scan and profiling sonars. The settings are a SonarSpec.
#ifndef GHOSTPOOL_SCENE_READ_SONAR_H
#define GHOSTPOOL_SCENE_READ_SONAR_H

#include "base/sonar.h"
#include "scene/device.h"

extern const DeviceKind SONAR_DEVICE;

#endif
