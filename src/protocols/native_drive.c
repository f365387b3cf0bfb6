#include "protocols/native_drive.h"

#include "protocols/native.h"

void native_read_shares(const gpfw_frame *frame, double shares[GPFW_MAX_ACTUATORS]) {
    for (uint8_t i = 0; i < GPFW_MAX_ACTUATORS; i++)
        shares[i] = clamp((double)gpfw_drive_command(frame, i) / GPFW_FULL, -1, 1);
}

static int32_t whole(double value, double limit) {
    return isnan(value) ? 0 : (int32_t)lround(clamp(value, -limit, limit));
}

static uint32_t milliseconds(double time) {
    return (uint32_t)llround(time * 1000);
}

static void put_thousandths(int16_t *numbers, Vec3 vector) {
    numbers[0] = (int16_t)whole(vector.x * 1000, INT16_MAX);
    numbers[1] = (int16_t)whole(vector.y * 1000, INT16_MAX);
    numbers[2] = (int16_t)whole(vector.z * 1000, INT16_MAX);
}

size_t native_write_motion(const BodyMotion *motion, uint16_t sequence,
                           uint8_t wire[GPFW_MAX_WIRE_BYTES]) {
    gpfw_motion written = {sequence, motion->flags, milliseconds(motion->time),
                           .pose = native_from_pose(motion->pose)};
    put_thousandths(written.velocity, motion->velocity);
    put_thousandths(written.spin, motion->spin);
    return gpfw_encode_motion(&written, wire);
}

size_t native_write_navigation(size_t sensor, Instrument type, const NavigationReading *reading,
                               uint16_t sequence, uint8_t wire[GPFW_MAX_WIRE_BYTES]) {
    static const double scales[INSTRUMENTS][GPFW_MAX_VALUES] = {
        [INSTRUMENT_IMU] = {1e6, 1e6, 1e6, 1e6, 1e6, 1e6, 1e6, 1e6, 1e6},
        [INSTRUMENT_PRESSURE] = {1e3, 1},
        [INSTRUMENT_COMPASS] = {1e6, 1e9, 1e9, 1e9},
        [INSTRUMENT_GPS] = {1e3, 1e3, 1e7 / DEGREE, 1e7 / DEGREE},
        [INSTRUMENT_DVL] = {1e6, 1e6, 1e6, 1e3}};
    gpfw_navigation header = {(uint8_t)sensor, (uint8_t)type,
                              (uint8_t)(reading->valid ? instrument_values(type) : 0),
                              milliseconds(reading->time)};
    if (type == INSTRUMENT_GPS && reading->valid && isnan(reading->values[2]))
        header.count = 2;
    int32_t values[GPFW_MAX_VALUES];
    for (size_t i = 0; i < header.count; i++)
        values[i] = whole(reading->values[i] * scales[type][i], INT32_MAX);
    return gpfw_encode_navigation(sequence, &header, values, wire);
}
