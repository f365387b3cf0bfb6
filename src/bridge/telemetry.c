#include "bridge/telemetry.h"

#include "bridge/status.h"
#include "bridge/taps/tap.h"
#include "protocols/mavlink_messages.h"

static LoggedSensor describe(const Rig *rig, size_t sensor) {
    for (const TapSpec *tap = rig->taps; tap < rig->taps + rig->tap_count; tap++)
        for (size_t i = 0; i < tap->sensor_count; i++)
            if (tap->sensors[i].sensor == sensor)
                return (LoggedSensor){.tapped = tap->sensors[i],
                                      .least_confidence = tap->least_confidence,
                                      .sound_speed = tap->sound_speed};
    return (LoggedSensor){.tapped = {(uint32_t)sensor, -1, -1},
                          .least_confidence = DEFAULT_LEAST_CONFIDENCE};
}

bool telemetry_open(Telemetry *telemetry, const char *path, const Rig *rig, const Scene *scene,
                    TrackerSetup tracking, Error *error) {
    *telemetry = (Telemetry){.rig = rig,
                             .path = path,
                             .water_sound_speed = scene->sound_speed,
                             .system = (uint8_t)rig->system};
    tracking.remedy = "cut the log there to fuse the rest";
    tracking.wrap = CLOCK_WRAP_MILLISECONDS;
    tracking.compass = true;
    tracker_start(&telemetry->tracker, &tracking);
    size_t sensors[MOST_SENSORS];
    telemetry->count = robot_range_sensors(rig->robot, sensors);
    for (size_t i = 0; i < telemetry->count; i++)
        telemetry->sensors[i] = describe(rig, sensors[i]);
    return tlog_open(&telemetry->log, path, error);
}

void telemetry_close(Telemetry *telemetry) {
    tlog_close(&telemetry->log);
}

static bool take_pose(Telemetry *self, const MavlinkMessage *message, Sample *sample) {
    PoseReport pose;
    bool by_depth = self->tracker.setup.no_position;
    if (!mavlink_from_vehicle(message, &self->system) ||
        !((by_depth && mavlink_read_depth(message, &pose)) || mavlink_read_pose(message, &pose)))
        return false;
    tracker_report(&self->tracker, &pose, self->log.time);
    self->positions += pose.has_position;
    self->attitudes += pose.has_attitude;
    for (size_t i = 0; pose.has_position && i < self->count; i++)
        if (!self->sensors[i].heard)
            sample->readings[sample->count++] =
                (RealReading){.sensor = self->sensors[i].tapped.sensor, .range = READING_INVALID};
    return pose.has_position;
}

static bool take_distance(Telemetry *self, const MavlinkMessage *message, Sample *sample) {
    DistanceSensor heard;
    if (!distance_sensor_read(message, &heard))
        return false;
    const RobotSpec *robot = self->rig->robot;
    for (LoggedSensor *sensor = self->sensors; sensor < self->sensors + self->count; sensor++) {
        if (heard.orientation != tapped_orientation(robot, &sensor->tapped) ||
            (sensor->tapped.id >= 0 && sensor->tapped.id != heard.id))
            continue;
        bool directly = message->component != MAVLINK_AUTOPILOT;
        if (sensor->heard_directly && !directly) // the autopilot repeats what it was told
            return false;
        if (!sensor->heard)
            sensor->clock = stamp_clock_start(CLOCK_WRAP_MILLISECONDS);
        sensor->heard = true;
        sensor->heard_directly = directly;
        double range = distance_sensor_reading(&heard, (unsigned)sensor->least_confidence,
                                               &sensor->rates_quality);
        range *= self->water_sound_speed / distance_sensor_sound_speed(heard.ultrasound,
                                                                       sensor->sound_speed,
                                                                       self->water_sound_speed);
        uint32_t index = sensor->tapped.sensor;
        sample->readings[sample->count++] = (RealReading){
            .sensor = index,
            .range = reading_from_number(range, &robot->sensors[index]),
            .age = stamp_clock_age(&sensor->clock, mavlink_range_stamp(message), self->log.time)};
        return true;
    }
    self->unmatched++;
    return false;
}

bool telemetry_next(Telemetry *telemetry, Sample *sample) {
    MavlinkMessage message;
    sample->has_pose = false;
    sample->count = 0;
    while (tlog_next(&telemetry->log, &message)) {
        sample->time = telemetry->log.time;
        sample->is_position = take_pose(telemetry, &message, sample);
        if (sample->is_position || take_distance(telemetry, &message, sample))
            return true;
    }
    return false;
}

bool telemetry_conclude(const Telemetry *telemetry, Error *error) {
    const Tlog *log = &telemetry->log;
    if (log->records == 0)
        return FAIL(error, ERROR_INPUT,
                    "%s holds no MAVLink records; give a ground station's .tlog", telemetry->path);
    status_tell_counts(
        "passed over", (uint64_t[]){log->bad_frames, log->stray_bytes, telemetry->unmatched},
        (const char *[]){"frames with a bad checksum", "stray bytes",
                         "DISTANCE_SENSOR that face the way of no range sensor", NULL},
        &telemetry->tracker.setup.notifier);
    if (telemetry->attitudes == 0)
        return FAIL(
            error, ERROR_INPUT,
            "%s holds no ATTITUDE from an autopilot; record it while the vehicle is connected",
            telemetry->path);
    return telemetry->positions > 0 ||
           FAIL(error, ERROR_INPUT, "%s: %s", telemetry->path, MAVLINK_NO_POSITION);
}
