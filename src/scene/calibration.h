// Reads a camera's calibration: OpenCV's YAML, JSON or XML, or ROS's camera_info file, message or
// INI.
#ifndef GHOSTPOOL_SCENE_CALIBRATION_H
#define GHOSTPOOL_SCENE_CALIBRATION_H

#include "base/error.h"
#include "geometry/lens.h"

// `name` is for messages. `fisheye` is what to assume if the file does not say, and the size is 0
// if it does not give one. Fails with ERROR_INPUT.
bool calibration_load(const char *path, const char *name, bool fisheye, Lens *lens, Error *error);

#endif
