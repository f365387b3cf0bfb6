#include "protocols/mavlink_messages.h"

enum { UNKNOWN_CM = 65535, FARTHEST_CM = 65533, TYPE_ULTRASOUND = 1 };
enum { FRAME_GLOBAL = 0, FRAME_LOCAL_NED = 1, FRAME_BODY = 12 };

const char MAVLINK_NO_POSITION[] =
    "the vehicle sends its attitude but no position (LOCAL_POSITION_NED), so nothing is fused; "
    "ArduSub sends one only with a DVL or an acoustic GPS and its EKF origin set. Fit one, or take "
    "the pose from elsewhere: 'protocol: dvl', 'text' or 'fixed' under the rig's 'pose'. With a "
    "Ping360, 'localize: walls' needs no position";

MavlinkMessage mavlink_heartbeat(void) {
    enum { ONBOARD_CONTROLLER = 18, NO_AUTOPILOT = 8, ACTIVE = 4, VERSION = 3 };
    return (MavlinkMessage){
        .id = MAVLINK_HEARTBEAT,
        .payload = {[4] = ONBOARD_CONTROLLER, NO_AUTOPILOT, 0, ACTIVE, VERSION}};
}

MavlinkMessage mavlink_ask_for(uint8_t system, uint32_t id, double interval) {
    enum { SET_MESSAGE_INTERVAL = 511 };
    MavlinkMessage message = {.id = MAVLINK_COMMAND_LONG,
                              .payload = {[30] = system, MAVLINK_AUTOPILOT}};
    put_f32(message.payload, id);
    put_f32(message.payload + 4, interval * 1e6);
    put_u16(message.payload + 28, SET_MESSAGE_INTERVAL);
    return message;
}

MavlinkMessage mavlink_warning(const char *text) {
    enum { CRITICAL = 2, LONGEST = 50 };
    MavlinkMessage message = {.id = MAVLINK_STATUS_TEXT, .payload = {CRITICAL}};
    memcpy(message.payload + 1, text, strnlen(text, LONGEST));
    return message;
}

bool mavlink_from_vehicle(const MavlinkMessage *message, uint8_t *system) {
    if (message->component != MAVLINK_AUTOPILOT)
        return false;
    PoseReport report;
    if (*system == 0 && (message->id == MAVLINK_HEARTBEAT || mavlink_read_pose(message, &report)))
        *system = message->system;
    return *system != 0 && message->system == *system;
}

bool mavlink_read_pose(const MavlinkMessage *message, PoseReport *report) {
    const uint8_t *at = message->payload;
    Vec3 three = {get_f32(at + 4), get_f32(at + 8), get_f32(at + 12)};
    *report = (PoseReport){.stamp = get_u32(at) / 1e3,
                           .has_position = message->id == MAVLINK_LOCAL_POSITION,
                           .has_attitude = message->id == MAVLINK_ATTITUDE ||
                                           message->id == MAVLINK_ATTITUDE_QUATERNION,
                           .pose = POSE_IDENTITY};
    if (report->has_position)
        report->pose.position = three;
    else if (message->id == MAVLINK_ATTITUDE)
        report->pose.attitude = quat_from_rpy(three);
    else if (report->has_attitude)
        report->pose.attitude = quat_unit((Quat){three.x, three.y, three.z, get_f32(at + 16)});
    return report->has_position || report->has_attitude;
}

bool mavlink_read_depth(const MavlinkMessage *message, PoseReport *report) {
    double height = (int32_t)get_u32(message->payload + 16) / 1e3;
    *report =
        (PoseReport){get_u32(message->payload) / 1e3, true, false, {{0, 0, -height}, {.w = 1}}};
    return message->id == MAVLINK_GLOBAL_POSITION;
}

double mavlink_range_stamp(const MavlinkMessage *message) {
    double low = get_u32(message->payload);
    return message->id == MAVLINK_DISTANCE_SENSOR
               ? low / 1e3
               : (ldexp(get_u32(message->payload + 4), 32) + low) / 1e6;
}

uint8_t mavlink_orientation(const SensorSpec *sensor) {
    Vec3 axis = quat_rotate(sensor->mount.attitude,
                            sensor->type == SENSOR_DVL ? (Vec3){0, 0, 1} : (Vec3){1, 0, 0});
    double close = cos(20 * DEGREE);
    if (fabs(axis.z) > close)
        return axis.z > 0 ? ORIENTATION_DOWN : ORIENTATION_UP;
    for (uint8_t code = 0; code < 8; code++)
        if (axis.x * cos(code * PI / 4) + axis.y * sin(code * PI / 4) > close)
            return code;
    return ORIENTATION_CUSTOM;
}

static uint32_t centimetres(double metres) {
    return (uint32_t)clamp(round(metres * 100), 1, FARTHEST_CM);
}

// `limits` points at the message's least and greatest distances, either of which may be 0.
static uint32_t encode_reading(double reading, const uint8_t *limits, uint32_t invalid) {
    uint32_t min = get_u16(limits), max = get_u16(limits + 2);
    if (isnan(reading))
        return invalid;
    if (max == 0 || max > FARTHEST_CM)
        max = FARTHEST_CM;
    if (reading * 100 > max)
        return max + 1;
    return centimetres(reading) < min ? min : centimetres(reading);
}

bool distance_sensor_read(const MavlinkMessage *message, DistanceSensor *sensor) {
    enum { PITCHED_180 = 12, AFT = 4 };
    const uint8_t *at = message->payload;
    *sensor = (DistanceSensor){.distance = get_u16(at + 8) / 100.0,
                               .min = get_u16(at + 4) / 100.0,
                               .max = get_u16(at + 6) ? get_u16(at + 6) / 100.0 : INFINITY,
                               .ultrasound = at[10] == TYPE_ULTRASOUND,
                               .id = at[11],
                               .orientation = at[12] == PITCHED_180 ? AFT : at[12],
                               .quality = at[38]};
    return message->id == MAVLINK_DISTANCE_SENSOR;
}

double distance_sensor_reading(const DistanceSensor *sensor, unsigned least_quality,
                               bool *rates_quality) {
    *rates_quality |= sensor->quality != QUALITY_UNKNOWN;
    if (*rates_quality && (sensor->quality < least_quality || sensor->quality <= QUALITY_INVALID))
        return READING_INVALID;
    if (sensor->distance == 0 || sensor->distance == UNKNOWN_CM / 100.0)
        return READING_INVALID;
    return sensor->distance > sensor->max ? READING_CLEAR : sensor->distance;
}

double distance_sensor_sound_speed(bool ultrasound, double given, double water) {
    return given > 0 ? given : ultrasound ? USUAL_SOUND_SPEED : water;
}

void distance_sensor_write(MavlinkMessage *message, double reading, uint8_t quality) {
    put_u16(message->payload + 8, encode_reading(reading, message->payload + 4, 0));
    message->payload[38] = isnan(reading)            ? QUALITY_INVALID
                           : reading_is_hit(reading) ? quality
                                                     : QUALITY_PERFECT;
}

MavlinkMessage distance_sensor_new(const SensorSpec *sensor, uint8_t id, uint8_t orientation,
                                   double time) {
    enum { UNKNOWN_VARIANCE = 255 };
    MavlinkMessage message = {
        .id = MAVLINK_DISTANCE_SENSOR,
        .payload = {[10] = TYPE_ULTRASOUND, id, orientation, UNKNOWN_VARIANCE}};
    uint8_t *at = message.payload;
    put_u32(at, (uint32_t)(uint64_t)(time * 1e3));
    put_u16(at + 4, centimetres(sensor->min));
    put_u16(at + 6, centimetres(sensor->max));
    put_f32(at + 14, sensor->width);
    put_f32(at + 18, sensor->height);
    if (orientation == ORIENTATION_CUSTOM) {
        Quat q = sensor->mount.attitude;
        put_f32(at + 22, q.w);
        put_f32(at + 26, q.x);
        put_f32(at + 30, q.y);
        put_f32(at + 34, q.z);
    }
    distance_sensor_write(&message, READING_INVALID, 0);
    return message;
}

bool ring_read(const MavlinkMessage *message, Ring *ring) {
    const uint8_t *at = message->payload;
    double degrees = get_f32(at + 158) != 0 ? get_f32(at + 158) : at[157];
    if (message->id != MAVLINK_OBSTACLE_DISTANCE || !(fabs(degrees) > 0 && fabs(degrees) <= 360))
        return false;
    *ring = (Ring){.count = (size_t)lesser(MOST_PARTS, ceil(360 / fabs(degrees) - 1e-3)),
                   .first = get_f32(at + 162) * DEGREE,
                   .step = degrees * DEGREE,
                   .max = get_u16(at + 154) / 100.0,
                   .north_aligned = at[166] == FRAME_GLOBAL || at[166] == FRAME_LOCAL_NED,
                   .ultrasound = at[156] == TYPE_ULTRASOUND};
    return isfinite(ring->first);
}

double ring_reading(const MavlinkMessage *message, size_t sector) {
    uint16_t distance = get_u16(message->payload + 8 + 2 * sector);
    if (distance == UNKNOWN_CM)
        return READING_INVALID;
    if (distance > get_u16(message->payload + 154))
        return READING_CLEAR;
    return greater(distance / 100.0, 1e-6); // 0 is touching, which nothing may hide
}

void ring_write(MavlinkMessage *message, size_t sector, double reading) {
    put_u16(message->payload + 8 + 2 * sector,
            encode_reading(reading, message->payload + 152, UNKNOWN_CM));
}

MavlinkMessage ring_new(const SensorSpec *sensor, double time) {
    double degrees = 360 / clamp(round(2 * PI / greater(sensor->width, 1e-3)), 2, MOST_PARTS);
    MavlinkMessage message = {
        .id = MAVLINK_OBSTACLE_DISTANCE,
        .payload = {[156] = TYPE_ULTRASOUND, (uint8_t)round(degrees), [166] = FRAME_BODY}};
    uint8_t *at = message.payload;
    uint64_t microseconds = (uint64_t)(time * 1e6);
    put_u32(at, (uint32_t)microseconds);
    put_u32(at + 4, (uint32_t)(microseconds >> 32));
    memset(at + 8, 0xff, 2 * (size_t)MOST_PARTS);
    put_u16(at + 152, centimetres(sensor->min));
    put_u16(at + 154, centimetres(sensor->max));
    put_f32(at + 158, degrees);
    return message;
}
