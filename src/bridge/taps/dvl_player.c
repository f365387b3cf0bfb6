// The played DVL's reports. Its velocity and dead reckoning are the ghost's own motion; a virtual
// vehicle's velocity is its DVL's, with that one's errors.
#include "bridge/taps/dvl_player.h"

static const double PING_PERIOD = 0.1;
enum { LEAST_BEAMS_FOR_LOCK = 3 };

typedef struct {
    bool valid;
    double altitude, beams[DVL_BEAMS], beam_velocities[DVL_BEAMS]; // -1 and 0 with no lock
    Vec3 velocity;
    double unix_time, interval;
} Report;

static bool speaks_serial(const Tap *tap) {
    return tap->setup.client.kind == LINK_SERIAL || tap->setup.client.kind == LINK_PTY;
}

// The axes that it reports in.
static Pose reporting_frame(const Tap *tap, Pose body) {
    const PlayedDvl *self = tap->player_state;
    Pose turn = {.attitude = quat_from_rpy((Vec3){0, 0, -self->settings.rotation * DEGREE})};
    return pose_compose(pose_compose(body, tap_sensor(tap, 0)->mount), turn);
}

static Report measure(Tap *tap, bool placed, Pose frame) {
    const PlayedDvl *self = tap->player_state;
    Report report = {.unix_time = tap->setup.unix_epoch + tap->result.time,
                     .interval = tap->result.time - self->last_time};
    bool moves = placed && self->has_last && report.interval > 0;
    Vec3 velocity =
        vec_scale(vec_sub(frame.position, self->last.position), moves ? 1 / report.interval : 0);
    const NavigationReading *own =
        tether_dvl(tap->setup.tether, tap->setup.spec->sensors[0].sensor);
    if (own) {
        moves = placed && own->valid;
        Quat attitude =
            quat_multiply(tap->result.pose.attitude, tap_sensor(tap, 0)->mount.attitude);
        velocity =
            moves ? quat_rotate(attitude, (Vec3){own->values[0], own->values[1], own->values[2]})
                  : (Vec3){0, 0, 0};
    }
    size_t locked = 0;
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        report.beams[i] = READING_INVALID;
        tap_replace(tap, i, &report.beams[i]);
        locked += reading_is_hit(report.beams[i]);
    }
    report.valid = moves && locked >= LEAST_BEAMS_FOR_LOCK;
    report.altitude = report.valid ? dvl_altitude(report.beams) : -1;
    if (report.valid)
        report.velocity = quat_rotate(quat_inverse(frame.attitude), velocity);
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        Pose beam =
            pose_compose(tap->result.pose, sensor_beam_mount(tap_sensor(tap, 0), dvl_bearing(i)));
        if (reading_is_hit(report.beams[i]))
            report.beam_velocities[i] =
                vec_dot(velocity, quat_rotate(beam.attitude, (Vec3){1, 0, 0}));
        else
            report.beams[i] = -1;
    }
    return report;
}

static void add_json_report(TextFrame *text, const Report *report) {
    double fom = report->valid ? 0.002 : 2.707, variance = fom * fom;
    text_frame_add(
        text,
        "{\"time\":%.2f,\"vx\":%.4f,\"vy\":%.4f,\"vz\":%.4f,\"fom\":%g,\"covariance\":[[%g,0,0],"
        "[0,%g,0],[0,0,%g]],\"altitude\":%.4f,\"transducers\":[",
        report->interval * 1e3, report->velocity.x, report->velocity.y, report->velocity.z, fom,
        variance, variance, variance, report->altitude);
    for (size_t i = 0; i < DVL_BEAMS; i++)
        text_frame_add(text,
                       "%s{\"id\":%zu,\"velocity\":%.4f,\"distance\":%.4f,\"rssi\":%d,\"nsd\":-95,"
                       "\"beam_valid\":%s}",
                       i ? "," : "", i, report->beam_velocities[i], report->beams[i],
                       report->beams[i] > 0 ? -40 : -90, report->beams[i] > 0 ? "true" : "false");
    text_frame_add(text,
                   "],\"velocity_valid\":%s,\"status\":0," DVL_FORMAT ",\"type\":\"velocity\","
                   "\"time_of_validity\":%.0f,\"time_of_transmission\":%.0f}\r\n",
                   report->valid ? "true" : "false", report->unix_time * 1e6,
                   report->unix_time * 1e6);
}

// Moves a serial line to the end of the text, with its checksum.
static void add_line(TextFrame *text, TextFrame *line) {
    sentence_finish(line);
    text_frame_add(text, "%s", line->bytes);
    line->size = 0;
}

static void add_serial_report(TextFrame *text, const Report *report, bool old_lines) {
    double fom = report->valid ? 0.002 : 2.707, variance = fom * fom;
    const double *beams = report->beams;
    Vec3 v = report->velocity;
    char valid = report->valid ? 'y' : 'n';
    TextFrame line = {0};
    text_frame_add(&line, "wrz,%.3f,%.3f,%.3f,%c,%.2f,%.3f,%g;0;0;0;%g;0;0;0;%g,%.0f,%.0f,%.2f,0",
                   v.x, v.y, v.z, valid, report->altitude, fom, variance, variance, variance,
                   report->unix_time * 1e6, report->unix_time * 1e6, report->interval * 1e3);
    add_line(text, &line);
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        text_frame_add(&line, "wru,%zu,%.3f,%.2f,%d,-95", i, report->beam_velocities[i], beams[i],
                       beams[i] > 0 ? -40 : -90);
        add_line(text, &line);
    }
    if (!old_lines)
        return;
    text_frame_add(&line, "wrx,%.2f,%.3f,%.3f,%.3f,%.3f,%.2f,%c,0", report->interval * 1e3, v.x,
                   v.y, v.z, fom, report->altitude, valid);
    add_line(text, &line);
    text_frame_add(&line, "wrt,%.2f,%.2f,%.2f,%.2f", beams[0], beams[1], beams[2], beams[3]);
    add_line(text, &line);
}

static void add_position(TextFrame *text, Pose pose, double time, bool serial) {
    WrittenPose written = frame_write_pose(FRAME_NED, pose);
    Vec3 at = written.position, rpy = written.degrees;
    if (!serial) {
        text_frame_add(text,
                       "{\"ts\":%.3f,\"x\":%.4f,\"y\":%.4f,\"z\":%.4f,\"std\":0.01,\"roll\":%.2f,"
                       "\"pitch\":%.2f,"
                       "\"yaw\":%.2f,\"type\":\"position_local\",\"status\":0," DVL_FORMAT "}\r\n",
                       time, at.x, at.y, at.z, rpy.x, rpy.y, rpy.z);
        return;
    }
    TextFrame line = {0};
    text_frame_add(&line, "wrp,%.3f,%.2f,%.2f,%.2f,0.0,%.1f,%.1f,%.1f,0", time, at.x, at.y, at.z,
                   rpy.x, rpy.y, rpy.z);
    add_line(text, &line);
}

static void write_reports(Tap *tap, TextFrame *text) {
    PlayedDvl *self = tap->player_state;
    bool placed = !tap->result.stale && !tap->result.fusion_off, serial = speaks_serial(tap);
    Pose frame = placed ? reporting_frame(tap, tap->result.pose) : POSE_IDENTITY;
    Report report = measure(tap, placed, frame);
    if (placed && !self->has_origin)
        self->origin = frame;
    self->has_origin |= placed;
    self->has_last = placed;
    self->last = frame;
    self->last_time = tap->result.time;
    tap_output(tap, 0, report.altitude, 100);
    if (serial && self->serial_output == 0)
        return;
    if (serial)
        add_serial_report(text, &report, self->serial_output == 1);
    else
        add_json_report(text, &report);
    if (placed && self->reports++ % 2 == 0)
        add_position(text, pose_compose(pose_inverse(self->origin), frame), report.unix_time,
                     serial);
}

static void start(Tap *tap) {
    *(PlayedDvl *)tap->player_state = (PlayedDvl){
        .settings = {.acoustic = true, .cycling = true, .range_mode = "auto"}, .serial_output = 1};
}

static void hear(Tap *tap, const uint8_t *bytes, size_t size, bool is_frame) {
    if (is_frame)
        dvl_obey(tap, bytes, size);
    else if (size > 2 && memmem(bytes, size, "wc", 2) && memchr(bytes, '*', size))
        dvl_obey(tap, NULL, 0);
}

static double tick(Tap *tap) {
    PlayedDvl *self = tap->player_state;
    if (!self->settings.acoustic && self->triggered == 0)
        return INFINITY;
    if (tap_is_due(tap, &self->next_ping, PING_PERIOD)) {
        RealReading reals[DVL_BEAMS];
        for (uint32_t i = 0; i < DVL_BEAMS; i++)
            reals[i] = tap_reading(tap, 0, READING_INVALID, (Aim){i, dvl_bearing(i), 0});
        self->triggered -= self->triggered > 0;
        tap_fuse(tap, (const uint8_t *)"", 0, (Heard){.readings = reals, .count = DVL_BEAMS},
                 write_reports);
    }
    return self->next_ping;
}

const Player DVL_PLAYER = {sizeof(PlayedDvl), start, hear, NULL, tick};
