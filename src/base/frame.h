// Between what people write (degrees, in the scene's frame) and what the code uses (radians, NED).
#ifndef GHOSTPOOL_BASE_FRAME_H
#define GHOSTPOOL_BASE_FRAME_H

#include "base/maths.h"

typedef enum {
    FRAME_NED, // north-east-down, body forward-right-down
    FRAME_ENU, // east-north-up, body forward-left-up
} Frame;

extern const char *const FRAME_NAMES[];

typedef struct {
    Vec3 position;
    Vec3 degrees; // roll, pitch, yaw
} WrittenPose;

// A point or direction in the world. The conversion is its own inverse.
Vec3 frame_convert(Frame frame, Vec3 vector);

// Something placed in the world. An angle of over a million degrees gives a pose that is not sane.
Pose frame_read_pose(Frame frame, WrittenPose written);
WrittenPose frame_write_pose(Frame frame, Pose pose);

// Something mounted on a body.
Pose frame_read_mount(Frame frame, WrittenPose written);

#endif
