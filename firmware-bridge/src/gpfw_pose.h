// The 18 bytes of a pose, for this library's own files. In line, since a call would cost stack.
#ifndef GPFW_POSE_H
#define GPFW_POSE_H

#include "gpfw_wire.h"

enum { POSITION_BYTES = 12 };

// A turn is 62831.85307 units. Its fraction matters to a heading that has counted many turns.
#define TURN INT32_C(62832)
#define TURN_EXCESS_E5 INT32_C(14693)

static inline int32_t wrap_angle(int32_t angle) {
    angle = angle % TURN + angle / TURN * TURN_EXCESS_E5 / INT32_C(100000);
    if (angle > TURN / 2)
        return angle - TURN;
    return angle < -TURN / 2 ? angle + TURN : angle;
}

static inline void gpfw_put_pose(gpfw_framer *framer, const gpfw_pose *pose) {
    for (uint8_t axis = 0; axis < 3; axis++)
        gpfw_framer_put(framer, (uint32_t)pose->position_mm[axis], 4);
    for (uint8_t axis = 0; axis < 3; axis++)
        gpfw_framer_put(framer, (uint32_t)wrap_angle(pose->rpy[axis]), 2);
}

static inline void gpfw_read_pose(const uint8_t *bytes, gpfw_pose *pose) {
    for (uint8_t axis = 0; axis < 3; axis++) {
        pose->position_mm[axis] = gpfw_read_signed(bytes + 4 * axis, 4);
        pose->rpy[axis] = gpfw_read_signed(bytes + POSITION_BYTES + 2 * axis, 2);
    }
}

#endif
