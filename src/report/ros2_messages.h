// The ROS 2 messages that we write, in little-endian CDR. Poses are already in ROS's frames, and
// stamps are UTC in nanoseconds. Each `ros_` call replaces what the buffer holds.
#ifndef GHOSTPOOL_REPORT_ROS2_MESSAGES_H
#define GHOSTPOOL_REPORT_ROS2_MESSAGES_H

#include "base/sense.h"
#include "record/mcap_bytes.h"

extern const McapSchema ROS_ODOMETRY, ROS_RANGE, ROS_TRANSFORMS;

typedef struct {
    const char *parent, *child;
    Pose pose;
} RosTransform;

// The two velocities are in the child's frame.
void ros_odometry(McapBuffer *buffer, uint64_t stamp, const RosTransform *place,
                  Uncertainty uncertainty, Vec3 velocity, Vec3 spin);
void ros_range(McapBuffer *buffer, uint64_t stamp, const char *frame, const SensorSpec *sensor,
               double range);
void ros_transforms(McapBuffer *buffer, uint64_t stamp, const RosTransform *transforms,
                    size_t count);

#endif
