#include "gpfw_robot.h"

// Every timer counts down and stays at zero, so that no wrap of the clock can revive it.

enum { REAL_INVALID, REAL_CLEAR, REAL_HIT };

// A time this little in the past was read earlier in the caller's loop; it is not 49 days ahead.
#define LONGEST_STEP_BACK_MS UINT32_C(1000)

// How many reports were sent after this one is its "rank": the newest has rank 0.
static gpfw_flight *flight_at(gpfw_robot *robot, uint8_t rank) {
    return &robot->flights[(uint16_t)(robot->sequence - rank) % GPFW_MAX_IN_FLIGHT];
}

static void count_down(uint16_t *left_ms, uint32_t elapsed_ms) {
    *left_ms = (uint16_t)(elapsed_ms < *left_ms ? *left_ms - elapsed_ms : 0);
}

// If a newer report was answered, only this reply was lost. If not, the bridge is gone.
static void expire_report(gpfw_robot *robot, uint8_t rank) {
    gpfw_flight *flight = flight_at(robot, rank);
    bool bridge_is_silent = rank < robot->unanswered;
    for (uint8_t sensor = 0; sensor < robot->sensor_count; sensor++)
        if (bridge_is_silent || (flight->awaited & GPFW_SENSOR_BIT(sensor)))
            robot->sensors[sensor].fused_left_ms = 0;
    if (bridge_is_silent)
        robot->flags_left_ms = 0;
    flight->left_ms = 0;
    robot->expired_reports++;
}

static void advance_to(gpfw_robot *robot, uint32_t now_ms) {
    uint32_t elapsed_ms = now_ms - robot->now_ms;
    if (robot->clock_is_set && robot->now_ms - now_ms <= LONGEST_STEP_BACK_MS)
        return;
    robot->clock_is_set = true;
    robot->now_ms = now_ms;
    count_down(&robot->flags_left_ms, elapsed_ms);
    for (uint8_t sensor = 0; sensor < robot->sensor_count; sensor++) {
        count_down(&robot->sensors[sensor].last_hit_left_ms, elapsed_ms);
        count_down(&robot->sensors[sensor].fused_left_ms, elapsed_ms);
    }
    for (uint8_t rank = 0; rank < GPFW_MAX_IN_FLIGHT; rank++) {
        gpfw_flight *flight = flight_at(robot, rank);
        if (flight->left_ms > 0 && flight->left_ms <= elapsed_ms)
            expire_report(robot, rank);
        count_down(&flight->left_ms, elapsed_ms);
    }
}

// Field by field, because a compiler turns the clearing of a struct into a call to memset.
void gpfw_robot_init(gpfw_robot *robot, gpfw_sensor *sensors, uint8_t sensor_count) {
    robot->mode = GPFW_MODE_MIN;
    robot->timeout_ms = GPFW_DEFAULT_TIMEOUT_MS;
    robot->hold_ms = GPFW_DEFAULT_HOLD_MS;
    robot->bad_frames = robot->late_replies = robot->expired_reports = 0;
    robot->refusal = 0;
    robot->sensor_count = sensor_count < GPFW_MAX_SENSORS ? sensor_count : GPFW_MAX_SENSORS;
    robot->unanswered = GPFW_MAX_IN_FLIGHT;
    robot->flags = 0;
    robot->flags_left_ms = 0;
    robot->sequence = 0;
    robot->clock_is_set = false;
    robot->now_ms = 0;
    robot->sensors = sensors;
    for (uint8_t i = 0; i < robot->sensor_count; i++) {
        sensors[i].last_hit_mm = sensors[i].fused_mm = GPFW_RANGE_INVALID;
        sensors[i].last_hit_left_ms = sensors[i].fused_left_ms = 0;
        sensors[i].real_kind = REAL_INVALID;
        sensors[i].fused_source = GPFW_SOURCE_STALE;
    }
    for (uint8_t i = 0; i < GPFW_MAX_IN_FLIGHT; i++)
        robot->flights[i].left_ms = robot->flights[i].awaited = 0;
    gpfw_deframer_reset(&robot->deframer);
}

static void keep_real(gpfw_sensor *sensor, uint32_t range_mm) {
    if (gpfw_is_hit(range_mm)) {
        sensor->real_kind = REAL_HIT;
        sensor->last_hit_mm = range_mm;
        sensor->last_hit_left_ms = GPFW_HIT_MEMORY_MS;
    } else {
        sensor->real_kind = range_mm == GPFW_RANGE_CLEAR ? REAL_CLEAR : REAL_INVALID;
    }
}

static void start_flight(gpfw_robot *robot, uint16_t sampled) {
    if (flight_at(robot, GPFW_MAX_IN_FLIGHT - 1)->left_ms > 0)
        expire_report(robot, GPFW_MAX_IN_FLIGHT - 1);
    robot->sequence++;
    if (robot->unanswered < GPFW_MAX_IN_FLIGHT)
        robot->unanswered++;
    flight_at(robot, 0)->left_ms = robot->timeout_ms;
    flight_at(robot, 0)->awaited = sampled;
}

size_t gpfw_robot_report(gpfw_robot *robot, uint32_t now_ms, const gpfw_pose *pose,
                         uint16_t sampled, const uint32_t *ranges_mm, uint8_t *wire) {
    gpfw_report report;
    advance_to(robot, now_ms);
    report.sampled = 0;
    for (uint8_t sensor = 0; sensor < robot->sensor_count; sensor++) {
        if (sampled & GPFW_SENSOR_BIT(sensor)) {
            report.sampled |= GPFW_SENSOR_BIT(sensor);
            keep_real(&robot->sensors[sensor], ranges_mm[sensor]);
        }
    }
    start_flight(robot, report.sampled);
    report.sequence = robot->sequence;
    report.clock_ms = now_ms;
    return gpfw_encode_report(&report, pose, ranges_mm, wire);
}

// Order is kept for each sensor, since a reply to a bare pose may overtake one that needed rays.
static void take_reply(gpfw_robot *robot, const gpfw_frame *frame, const gpfw_reply *reply) {
    uint16_t reports_since = (uint16_t)(robot->sequence - reply->sequence);
    uint8_t rank = (uint8_t)reports_since;
    gpfw_flight *flight = flight_at(robot, rank);
    if (reports_since >= GPFW_MAX_IN_FLIGHT || flight->left_ms == 0) {
        robot->late_replies++;
        return;
    }
    flight->left_ms = 0;
    robot->refusal = 0;
    for (uint8_t sensor = 0; sensor < robot->sensor_count; sensor++) {
        if (flight->awaited & GPFW_SENSOR_BIT(sensor)) {
            gpfw_reading reading = gpfw_reply_reading(frame, sensor);
            robot->sensors[sensor].fused_mm = reading.range_mm;
            robot->sensors[sensor].fused_source = (uint8_t)reading.source;
            robot->sensors[sensor].fused_left_ms = robot->hold_ms;
        }
    }
    for (uint8_t older = (uint8_t)(rank + 1); older < GPFW_MAX_IN_FLIGHT; older++)
        flight_at(robot, older)->awaited &= (uint16_t)~flight->awaited;
    if (rank < robot->unanswered) {
        robot->unanswered = rank;
        robot->flags = reply->flags;
        robot->flags_left_ms = robot->hold_ms;
    }
}

static bool is_for_others(const gpfw_frame *frame) {
    return frame->version == GPFW_VERSION &&
           (frame->type == GPFW_TYPE_MOTION || frame->type == GPFW_TYPE_NAVIGATION ||
            (frame->type >= GPFW_TYPE_FIRST_MODEM && frame->type <= GPFW_TYPE_LAST_MODEM));
}

static bool take_byte(gpfw_robot *robot, uint8_t byte, gpfw_frame *frame) {
    gpfw_reply reply;
    gpfw_refusal refusal;
    gpfw_status status = gpfw_deframe(&robot->deframer, byte, frame);
    if (status != GPFW_OK)
        robot->bad_frames = (uint16_t)(robot->bad_frames + (status != GPFW_INCOMPLETE));
    else if (gpfw_decode_reply(frame, &reply) == GPFW_OK)
        take_reply(robot, frame, &reply);
    else if (gpfw_decode_refusal(frame, &refusal) == GPFW_OK)
        robot->refusal = refusal.reason;
    else if (is_for_others(frame))
        return true;
    else
        robot->bad_frames++;
    return false;
}

bool gpfw_robot_take(gpfw_robot *robot, uint32_t now_ms, uint8_t byte, gpfw_frame *frame) {
    advance_to(robot, now_ms);
    return take_byte(robot, byte, frame);
}

void gpfw_robot_receive(gpfw_robot *robot, uint32_t now_ms, const uint8_t *bytes, size_t size) {
    gpfw_frame frame;
    advance_to(robot, now_ms);
    for (size_t i = 0; i < size; i++)
        take_byte(robot, bytes[i], &frame);
}

static uint32_t newest_real(const gpfw_sensor *sensor) {
    if (sensor->real_kind == REAL_HIT)
        return sensor->last_hit_mm;
    return sensor->real_kind == REAL_CLEAR ? GPFW_RANGE_CLEAR : GPFW_RANGE_INVALID;
}

static bool virtual_is_nearer(const gpfw_sensor *sensor) {
    if (sensor->fused_source != GPFW_SOURCE_VIRTUAL || !gpfw_is_hit(sensor->fused_mm))
        return false;
    bool hit_limits = sensor->real_kind == REAL_HIT ||
                      (sensor->real_kind == REAL_INVALID && sensor->last_hit_left_ms > 0);
    return !hit_limits || sensor->fused_mm < sensor->last_hit_mm;
}

gpfw_reading gpfw_robot_reading(gpfw_robot *robot, uint32_t now_ms, uint8_t sensor) {
    gpfw_reading reading = {GPFW_RANGE_INVALID, GPFW_SOURCE_STALE};
    bool fusion_is_off = (gpfw_robot_flags(robot, now_ms) & GPFW_FLAG_FUSION_OFF) != 0;
    if (sensor >= robot->sensor_count)
        return reading;
    const gpfw_sensor *state = &robot->sensors[sensor];
    reading.range_mm = newest_real(state);
    if (state->fused_left_ms == 0 || state->fused_source == GPFW_SOURCE_STALE)
        return reading;
    reading.source = GPFW_SOURCE_REAL;
    if (!fusion_is_off && (robot->mode == GPFW_MODE_TRUST_BRIDGE || virtual_is_nearer(state))) {
        reading.range_mm = state->fused_mm;
        reading.source = (gpfw_source)state->fused_source;
    }
    return reading;
}

uint8_t gpfw_robot_flags(gpfw_robot *robot, uint32_t now_ms) {
    advance_to(robot, now_ms);
    return robot->flags_left_ms > 0 ? robot->flags : 0;
}

bool gpfw_robot_contact(gpfw_robot *robot, uint32_t now_ms) {
    return (gpfw_robot_flags(robot, now_ms) & GPFW_FLAG_CONTACT) != 0;
}

bool gpfw_robot_answered(const gpfw_robot *robot) {
    return robot->unanswered == 0;
}

bool gpfw_robot_waiting(gpfw_robot *robot, uint32_t now_ms) {
    advance_to(robot, now_ms);
    return flight_at(robot, 0)->left_ms > 0;
}
