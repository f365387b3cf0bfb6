#include "base/frame.h"

#include <stddef.h>

const char *const FRAME_NAMES[] = {"ned", "enu", NULL};

// Half turns, so each is its own inverse.
static const Quat WORLD_FLIP = {0, M_SQRT1_2, M_SQRT1_2, 0};
static const Quat BODY_FLIP = {0, 1, 0, 0};

Vec3 frame_convert(Frame frame, Vec3 vector) {
    return frame == FRAME_NED ? vector : (Vec3){vector.y, vector.x, -vector.z};
}

static Quat convert_attitude(Frame frame, Quat parent_flip, Quat attitude) {
    if (frame == FRAME_NED)
        return attitude;
    return quat_multiply(parent_flip, quat_multiply(attitude, BODY_FLIP));
}

static Quat read_degrees(Vec3 degrees) {
    return quat_from_rpy(vec_scale(degrees, vec_length(degrees) <= 1e6 ? DEGREE : NAN));
}

Pose frame_read_pose(Frame frame, WrittenPose written) {
    return (Pose){frame_convert(frame, written.position),
                  convert_attitude(frame, WORLD_FLIP, read_degrees(written.degrees))};
}

WrittenPose frame_write_pose(Frame frame, Pose pose) {
    Vec3 rpy = quat_to_rpy(convert_attitude(frame, WORLD_FLIP, pose.attitude));
    return (WrittenPose){frame_convert(frame, pose.position), vec_scale(rpy, 1 / DEGREE)};
}

Pose frame_read_mount(Frame frame, WrittenPose written) {
    Vec3 position = written.position;
    return (Pose){frame == FRAME_NED ? position : quat_rotate(BODY_FLIP, position),
                  convert_attitude(frame, BODY_FLIP, read_degrees(written.degrees))};
}
