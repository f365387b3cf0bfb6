#include "gpfw_drive.h"

#include "gpfw_pose.h"

enum {
    COMMANDS_AT = 2,
    POSITION_AT = 5,
    VELOCITY_AT = 23,
    SPIN_AT = 29,
    MOTION_BYTES = 35,
    VALUES_AT = 6,
};

// The body must be `head` bytes, then at most `most` items.
static gpfw_status check(const gpfw_frame *frame, uint8_t type, uint8_t head, uint8_t item_bytes,
                         uint8_t most) {
    if (frame->version != GPFW_VERSION)
        return GPFW_UNKNOWN_VERSION;
    if (frame->type != type)
        return GPFW_UNKNOWN_TYPE;
    int rest = frame->body_size - head;
    return rest < 0 || rest > item_bytes * most || (rest & (item_bytes - 1)) ? GPFW_BAD_LENGTH
                                                                             : GPFW_OK;
}

size_t gpfw_encode_drive(const gpfw_drive *drive, const int16_t *commands, uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_DRIVE, drive->sequence);
    gpfw_framer_put(&framer, drive->step_ms, 2);
    for (uint8_t i = 0; i < drive->count && i < GPFW_MAX_ACTUATORS; i++)
        gpfw_framer_put(&framer, (uint32_t)commands[i], 2);
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_drive(const gpfw_frame *frame, gpfw_drive *drive) {
    gpfw_status status = check(frame, GPFW_TYPE_DRIVE, COMMANDS_AT, 2, GPFW_MAX_ACTUATORS);
    if (status != GPFW_OK)
        return status;
    drive->sequence = frame->sequence;
    drive->step_ms = (uint16_t)gpfw_read_unsigned(frame->body, 2);
    drive->count = (uint8_t)((frame->body_size - COMMANDS_AT) >> 1);
    return GPFW_OK;
}

int16_t gpfw_drive_command(const gpfw_frame *frame, uint8_t actuator) {
    int at = COMMANDS_AT + 2 * actuator;
    return (int16_t)(at < frame->body_size ? gpfw_read_signed(frame->body + at, 2) : 0);
}

size_t gpfw_encode_motion(const gpfw_motion *motion, uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_MOTION, motion->sequence);
    gpfw_framer_put(&framer, motion->flags, 1);
    gpfw_framer_put(&framer, motion->clock_ms, 4);
    gpfw_put_pose(&framer, &motion->pose);
    for (uint8_t axis = 0; axis < 3; axis++)
        gpfw_framer_put(&framer, (uint32_t)motion->velocity[axis], 2);
    for (uint8_t axis = 0; axis < 3; axis++)
        gpfw_framer_put(&framer, (uint32_t)motion->spin[axis], 2);
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_motion(const gpfw_frame *frame, gpfw_motion *motion) {
    gpfw_status status = check(frame, GPFW_TYPE_MOTION, MOTION_BYTES, 1, 0);
    if (status != GPFW_OK)
        return status;
    motion->sequence = frame->sequence;
    motion->flags = frame->body[0];
    motion->clock_ms = gpfw_read_unsigned(frame->body + 1, 4);
    gpfw_read_pose(frame->body + POSITION_AT, &motion->pose);
    for (uint8_t axis = 0; axis < 3; axis++) {
        motion->velocity[axis] = (int16_t)gpfw_read_signed(frame->body + VELOCITY_AT + 2 * axis, 2);
        motion->spin[axis] = (int16_t)gpfw_read_signed(frame->body + SPIN_AT + 2 * axis, 2);
    }
    return GPFW_OK;
}

size_t gpfw_encode_navigation(uint16_t sequence, const gpfw_navigation *navigation,
                              const int32_t *values, uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_NAVIGATION, sequence);
    gpfw_framer_put(&framer, navigation->sensor, 1);
    gpfw_framer_put(&framer, navigation->type, 1);
    gpfw_framer_put(&framer, navigation->clock_ms, 4);
    for (uint8_t i = 0; i < navigation->count && i < GPFW_MAX_VALUES; i++)
        gpfw_framer_put(&framer, (uint32_t)values[i], 4);
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_navigation(const gpfw_frame *frame, gpfw_navigation *navigation) {
    gpfw_status status = check(frame, GPFW_TYPE_NAVIGATION, VALUES_AT, 4, GPFW_MAX_VALUES);
    if (status != GPFW_OK)
        return status;
    navigation->sensor = frame->body[0];
    navigation->type = frame->body[1];
    navigation->clock_ms = gpfw_read_unsigned(frame->body + 2, 4);
    navigation->count = (uint8_t)((frame->body_size - VALUES_AT) >> 2);
    return GPFW_OK;
}

int32_t gpfw_navigation_value(const gpfw_frame *frame, uint8_t index) {
    int at = VALUES_AT + 4 * index;
    return at < frame->body_size ? gpfw_read_signed(frame->body + at, 4) : 0;
}
