// Writes what was measured at the poolside into a rig file.
#ifndef GHOSTPOOL_SCENE_RIG_EDIT_H
#define GHOSTPOOL_SCENE_RIG_EDIT_H

#include "scene/rig.h"

// The pose source's frame, which is in the scene, as the rig's `alignment` gives it: x, y and yaw
// in degrees.
Vec3 rig_written_alignment(const Rig *rig, Frame frame, Pose source);

// Sets `alignment` in one step, and leaves every other byte as it is. Fails with ERROR_INPUT, and
// then the file is unchanged.
bool rig_write_alignment(const char *path, Vec3 written, Error *error);

#endif
