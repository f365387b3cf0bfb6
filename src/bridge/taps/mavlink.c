// MAVLink range messages, real or played. A message is replaced in place, with its own sender and
// sequence: an autopilot would take a second one for a reading of the same sensor.
#include "bridge/taps/dialect.h"
#include "protocols/mavlink_messages.h"

static const double PLAYED_PERIOD = 0.1, HEARTBEAT_PERIOD = 1;

typedef struct {
    bool rates_quality[MOST_SENSORS];
    bool told_signed, told_autopilot, told_north, told_orientations[256];
} State;

static bool first_time(bool *told) {
    bool first = !*told;
    *told = true;
    return first;
}

// A played sensor has no setting to get wrong.
static void set_sound_speed(Tap *tap, bool ultrasound) {
    tap->sound_speed =
        distance_sensor_sound_speed(ultrasound && !tap->player_state, tap->setup.spec->sound_speed,
                                    tap->setup.water_sound_speed);
}

// The slot of the sensor that gave this, or of the ring for NULL; -1 if there is none.
static int slot_of(const Tap *tap, const DistanceSensor *sensor) {
    const TapSpec *spec = tap->setup.spec;
    for (size_t slot = 0; slot < spec->sensor_count; slot++) {
        const TappedSensor *tapped = &spec->sensors[slot];
        if (tap_sensor(tap, slot)->type == SENSOR_RING
                ? !sensor
                : sensor && sensor->orientation == tapped_orientation(tap->robot, tapped) &&
                      (tapped->id < 0 || tapped->id == sensor->id))
            return (int)slot;
    }
    return -1;
}

static double real_distance(Tap *tap, size_t slot, const DistanceSensor *sensor) {
    set_sound_speed(tap, sensor->ultrasound);
    return distance_sensor_reading(sensor, (unsigned)tap->setup.spec->least_confidence,
                                   &((State *)tap->state)->rates_quality[slot]);
}

// `limits` are the message's own. A ghost beyond them is one that the sensor could not have heard,
// and one before them is written as the nearer limit, which a real hit may be nearer than.
static bool replace_within(const Tap *tap, size_t part, Stretch limits, double *reading) {
    double fused = *reading;
    bool may_be_farther = tap_is_ghost_alone(tap) || reading_was_opened(&tap->parts[part]);
    if (!tap_replace(tap, part, &fused) ||
        (!may_be_farther && (fused > limits.far || *reading <= limits.near)))
        return false;
    *reading = fused;
    return true;
}

// INFINITY if its limits leave no room for a hit.
static double nearest_in_ring(MavlinkMessage message) {
    ring_write(&message, 0, 0);
    return fmin(ring_reading(&message, 0), INFINITY);
}

static void rewrite_distance(Tap *tap, TextFrame *frame) {
    MavlinkMessage message;
    DistanceSensor sensor;
    mavlink_decode((uint8_t *)frame->bytes, &message);
    distance_sensor_read(&message, &sensor);
    size_t slot = (size_t)slot_of(tap, &sensor);
    double reading = real_distance(tap, slot, &sensor);
    bool rated = ((State *)tap->state)->rates_quality[slot];
    uint8_t quality = rated ? sensor.quality : QUALITY_PERFECT;
    if (replace_within(tap, 0, (Stretch){sensor.min, sensor.max}, &reading)) {
        quality = QUALITY_PERFECT;
        distance_sensor_write(&message, reading, rated ? QUALITY_PERFECT : QUALITY_UNKNOWN);
        if (!message.is_signed)
            frame->size = mavlink_encode(&message, (uint8_t *)frame->bytes);
    }
    tap_output(tap, slot, reading, quality);
}

static void rewrite_ring(Tap *tap, TextFrame *frame) {
    MavlinkMessage message;
    Ring ring;
    mavlink_decode((uint8_t *)frame->bytes, &message);
    ring_read(&message, &ring);
    set_sound_speed(tap, ring.ultrasound);
    Stretch limits = {nearest_in_ring(message), ring.max};
    bool changed = false;
    for (size_t i = 0; i < ring.count; i++) {
        double reading = ring_reading(&message, i);
        if (replace_within(tap, i, limits, &reading)) {
            ring_write(&message, i, reading);
            changed = true;
        }
    }
    if (changed && !message.is_signed)
        frame->size = mavlink_encode(&message, (uint8_t *)frame->bytes);
}

static size_t hear_distance(Tap *tap, const MavlinkMessage *message, RealReading *real) {
    State *state = tap->state;
    DistanceSensor sensor;
    if (!distance_sensor_read(message, &sensor))
        return 0;
    int slot = slot_of(tap, &sensor);
    if (slot < 0 && first_time(&state->told_orientations[sensor.orientation]))
        notify(
            &tap->setup.notifier,
            "DISTANCE_SENSOR with orientation %d and id %d passes unfused, since no tapped sensor "
            "matches it; to fuse it, give its tap 'orientation: %d'",
            sensor.orientation, sensor.id, sensor.orientation);
    if (slot < 0)
        return 0;
    if (message->component == MAVLINK_AUTOPILOT && first_time(&state->told_autopilot))
        notify(&tap->setup.notifier,
               "warning: this DISTANCE_SENSOR is the autopilot's own report, so fusing it changes "
               "displays but not control; tap the sensor on its way to the autopilot");
    double distance = real_distance(tap, (size_t)slot, &sensor);
    *real = tap_reading(tap, (size_t)slot, distance, (Aim){0});
    return 1;
}

static size_t hear_ring(Tap *tap, const MavlinkMessage *message, RealReading *reals) {
    Ring ring;
    int slot = slot_of(tap, NULL);
    if (slot < 0 || !ring_read(message, &ring))
        return 0;
    double first = ring.first - quat_to_rpy(tap_sensor(tap, (size_t)slot)->mount.attitude).z;
    if (ring.north_aligned && !tap->setup.spec->ring_on_body) {
        first -= quat_to_rpy(tap->setup.tracker->pose.attitude).z; // the vehicle's own north
        if (first_time(&((State *)tap->state)->told_north))
            notify(&tap->setup.notifier,
                   "warning: OBSTACLE_DISTANCE says that it is aligned with north, and is fused "
                   "so, but ArduPilot reads it as relative to the body; if it is, give its tap "
                   "'ring: body'");
    }
    set_sound_speed(tap, ring.ultrasound);
    for (size_t i = 0; i < ring.count; i++) {
        Aim aim = {(uint32_t)i, angle_wrap(first + (double)i * ring.step),
                   lesser(fabs(ring.step), WIDEST_BEAM)};
        reals[i] = tap_reading(tap, (size_t)slot, ring_reading(message, i), aim);
    }
    return ring.count;
}

static double age_of(Tap *tap, const MavlinkMessage *message, uint32_t sensor) {
    size_t slot = 0;
    while (tap->setup.spec->sensors[slot].sensor != sensor)
        slot++;
    return stamp_clock_age(&tap->clocks[slot], mavlink_range_stamp(message), tap->now);
}

static void from_device(Tap *tap, const uint8_t *frame, size_t size) {
    MavlinkMessage message;
    mavlink_decode(frame, &message);
    bool is_ring = message.id == MAVLINK_OBSTACLE_DISTANCE;
    RealReading reals[MOST_PARTS];
    size_t count = (is_ring ? hear_ring : hear_distance)(tap, &message, reals);
    if (count > 0 && message.is_signed && first_time(&((State *)tap->state)->told_signed))
        notify(&tap->setup.notifier,
               "warning: the range messages are signed, so they pass unchanged and the robot sees "
               "nothing virtual in them; turn signing off on this link");
    if (count == 0 || (message.is_signed && !tap->setup.output.write))
        tap_pass(tap, frame, size);
    else
        tap_fuse(tap, frame, size,
                 (Heard){.readings = reals,
                         .count = count,
                         .age = age_of(tap, &message, reals[0].sensor)},
                 is_ring ? rewrite_ring : rewrite_distance);
}

typedef struct {
    double next_readings, next_heartbeat;
} Played;

static void play(Tap *tap, MavlinkMessage message) {
    uint8_t frame[MAVLINK_LARGEST_FRAME];
    tap_play(tap, frame, mavlink_encode_own(tap->setup.client_sender, &message, frame));
}

static double tick(Tap *tap) {
    Played *self = tap->player_state;
    if (tap_is_due(tap, &self->next_heartbeat, HEARTBEAT_PERIOD))
        play(tap, mavlink_heartbeat());
    bool due = tap_is_due(tap, &self->next_readings, PLAYED_PERIOD);
    double time = tracker_time(tap->setup.tracker, tap->now); // one stamp makes them one scan
    for (size_t slot = 0; due && slot < tap->setup.spec->sensor_count; slot++) {
        const SensorSpec *sensor = tap_sensor(tap, slot);
        const TappedSensor *tapped = &tap->setup.spec->sensors[slot];
        uint8_t id = (uint8_t)(tapped->id >= 0 ? (uint32_t)tapped->id : tapped->sensor);
        play(tap,
             sensor->type == SENSOR_RING
                 ? ring_new(sensor, time)
                 : distance_sensor_new(sensor, id, tapped_orientation(tap->robot, tapped), time));
    }
    return lesser(self->next_readings, self->next_heartbeat);
}

const Dialect MAVLINK_DIALECT = {.framing = &MAVLINK_FRAMING,
                                 .player = &MAVLINK_PLAYER,
                                 .state_size = sizeof(State),
                                 .from_device = from_device};
const Player MAVLINK_PLAYER = {.state_size = sizeof(Played), .tick = tick};
