#include "gpfw_wire.h"

#include "gpfw_pose.h"

// Reports and replies both start with flags and the mask, and end with one item for each sensor.
enum {
    FLAGS_AT = 0,
    SAMPLED_AT = 1,
    READINGS_AT = 3,
    CLOCK_AT = 3,
    POSE_AT = 7,
    POSE_BYTES = 18,
    RANGE_BYTES = 3,
    READING_BYTES = 4,
    REPORT_HAS_POSE = 1,
};

static uint32_t sendable_range(uint32_t range_mm) {
    return range_mm > GPFW_RANGE_CLEAR ? GPFW_RANGE_INVALID : range_mm;
}

static uint8_t count_bits(uint16_t mask) {
    uint8_t count = 0;
    for (; mask != 0; mask &= (uint16_t)(mask - 1))
        count++;
    return count;
}

static uint16_t sampled_in(const gpfw_frame *frame) {
    return (uint16_t)gpfw_read_unsigned(frame->body + SAMPLED_AT, 2);
}

static bool has_pose(const gpfw_frame *frame) {
    return (frame->body[FLAGS_AT] & REPORT_HAS_POSE) != 0;
}

static gpfw_status check_header(const gpfw_frame *frame, uint8_t type) {
    if (frame->version != GPFW_VERSION)
        return GPFW_UNKNOWN_VERSION;
    if (frame->type != type)
        return GPFW_UNKNOWN_TYPE;
    return frame->body_size < READINGS_AT ? GPFW_BAD_LENGTH : GPFW_OK;
}

// NULL for a sensor that was not sampled.
static const uint8_t *find_item(const gpfw_frame *frame, uint8_t sensor, uint8_t item_bytes) {
    uint16_t sampled = sampled_in(frame);
    if (sensor >= GPFW_MAX_SENSORS || !(sampled & GPFW_SENSOR_BIT(sensor)))
        return NULL;
    return frame->body + frame->body_size - item_bytes * count_bits((uint16_t)(sampled >> sensor));
}

size_t gpfw_encode_report(const gpfw_report *report, const gpfw_pose *pose,
                          const uint32_t *ranges_mm, uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_REPORT, report->sequence);
    gpfw_framer_put(&framer, pose ? REPORT_HAS_POSE : 0, 1);
    gpfw_framer_put(&framer, report->sampled, 2);
    gpfw_framer_put(&framer, report->clock_ms, 4);
    if (pose)
        gpfw_put_pose(&framer, pose);
    for (uint8_t sensor = 0; sensor < GPFW_MAX_SENSORS; sensor++)
        if (report->sampled & GPFW_SENSOR_BIT(sensor))
            gpfw_framer_put(&framer, sendable_range(ranges_mm[sensor]), RANGE_BYTES);
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_report(const gpfw_frame *frame, gpfw_report *report) {
    gpfw_status status = check_header(frame, GPFW_TYPE_REPORT);
    if (status != GPFW_OK)
        return status;
    uint16_t sampled = sampled_in(frame);
    if (frame->body_size !=
        POSE_AT + (has_pose(frame) ? POSE_BYTES : 0) + RANGE_BYTES * count_bits(sampled))
        return GPFW_BAD_LENGTH;
    report->sequence = frame->sequence;
    report->sampled = sampled;
    report->clock_ms = gpfw_read_unsigned(frame->body + CLOCK_AT, 4);
    return GPFW_OK;
}

bool gpfw_report_pose(const gpfw_frame *frame, gpfw_pose *pose) {
    if (!has_pose(frame))
        return false;
    gpfw_read_pose(frame->body + POSE_AT, pose);
    return true;
}

uint32_t gpfw_report_range(const gpfw_frame *frame, uint8_t sensor) {
    const uint8_t *item = find_item(frame, sensor, RANGE_BYTES);
    return item ? gpfw_read_unsigned(item, RANGE_BYTES) : GPFW_RANGE_INVALID;
}

size_t gpfw_encode_reply(const gpfw_reply *reply, const gpfw_reading *readings, uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_REPLY, reply->sequence);
    gpfw_framer_put(&framer, reply->flags, 1);
    gpfw_framer_put(&framer, reply->sampled, 2);
    for (uint8_t sensor = 0; sensor < GPFW_MAX_SENSORS; sensor++) {
        if (reply->sampled & GPFW_SENSOR_BIT(sensor)) {
            gpfw_framer_put(&framer, sendable_range(readings[sensor].range_mm), RANGE_BYTES);
            gpfw_framer_put(&framer, (uint32_t)readings[sensor].source, 1);
        }
    }
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_reply(const gpfw_frame *frame, gpfw_reply *reply) {
    gpfw_status status = check_header(frame, GPFW_TYPE_REPLY);
    if (status != GPFW_OK)
        return status;
    uint16_t sampled = sampled_in(frame);
    if (frame->body_size != READINGS_AT + READING_BYTES * count_bits(sampled))
        return GPFW_BAD_LENGTH;
    reply->sequence = frame->sequence;
    reply->sampled = sampled;
    reply->flags = frame->body[FLAGS_AT];
    return GPFW_OK;
}

gpfw_reading gpfw_reply_reading(const gpfw_frame *frame, uint8_t sensor) {
    gpfw_reading reading = {GPFW_RANGE_INVALID, GPFW_SOURCE_STALE};
    const uint8_t *item = find_item(frame, sensor, READING_BYTES);
    if (item) {
        reading.range_mm = gpfw_read_unsigned(item, RANGE_BYTES);
        if (item[RANGE_BYTES] < GPFW_SOURCE_STALE)
            reading.source = (gpfw_source)item[RANGE_BYTES];
    }
    return reading;
}

size_t gpfw_encode_refusal(uint16_t sequence, gpfw_refusal_reason reason, uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_REFUSAL, sequence);
    gpfw_framer_put(&framer, (uint32_t)reason, 1);
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_refusal(const gpfw_frame *frame, gpfw_refusal *refusal) {
    if (frame->type != GPFW_TYPE_REFUSAL)
        return GPFW_UNKNOWN_TYPE;
    // A later version may say more after the reason.
    if (frame->body_size == 0)
        return GPFW_BAD_LENGTH;
    refusal->sequence = frame->sequence;
    refusal->version = frame->version;
    refusal->reason = frame->body[0];
    return GPFW_OK;
}
