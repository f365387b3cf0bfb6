#include "bridge/preflight.h"

// A wall may be this far from where it is expected: metres, and a share of its range.
static const double TOLERANCE = 0.15, TOLERANCE_SHARE = 0.05;

void preflight_count(Preflight *check, const Result *result, double now) {
    if (result->placed)
        check->last_placed = now;
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        SensorCheck *sensor = &check->sensors[reading->sensor];
        sensor->readings += i == 0 || reading->sensor != result->readings[i - 1].sensor;
        if (!reading_is_hit(reading->real) && reading_is_hit(reading->pool) &&
            result->fusion != FUSION_VIRTUAL &&
            (sensor->unheard_wall == 0 || reading->pool < sensor->unheard_wall))
            sensor->unheard_wall = reading->pool;
        if (!reading_is_hit(reading->real) || !reading_is_hit(reading->pool))
            continue;
        size_t slot = sensor->compared++ % MOST_COMPARED;
        sensor->measured[slot] = reading->real;
        sensor->predicted[slot] = reading->pool;
    }
}

static bool verdict(FILE *output, bool good) {
    fputs(good ? "ok    " : "FAIL  ", output);
    return good;
}

// Only a link that readings or poses come from must be heard.
static bool report_line(const Line *line, double span, FILE *output) {
    const LinkCounters *counters = link_counters(line->link);
    bool silent = counters->bytes_in == 0 && (line->habits & (LINE_PAUSES | LINE_REGREETS));
    verdict(output, !silent);
    fprintf(output, "%s, %s: in %.0f B/s, out %.0f B/s", line->role, link_name(line->link),
            (double)counters->bytes_in / span, (double)counters->bytes_out / span);
    LinkKind kind = link_kind(line->link);
    if (kind == LINK_UDPIN || kind == LINK_TCPIN || kind == LINK_PTY)
        fprintf(output, ", %d client%s", counters->peers, counters->peers == 1 ? "" : "s");
    fputs(silent ? "; nothing comes, so check its cable, power and address\n" : "\n", output);
    return !silent;
}

static bool report_pose(const Preflight *check, const Rigging *rigging, double span, double now,
                        FILE *output) {
    const Tracker *tracker = &rigging->tracker;
    double age = rigging->tracks ? tracker_age(tracker, now) : now - check->last_placed;
    bool lost = tracker->state == TRACKER_LOST;
    if (!verdict(output, age < rigging->setup.pose_timeout && !lost)) {
        fprintf(output, "pose: %s\n",
                lost            ? "it jumped during the check"
                : rigging->pose ? pose_source_advice(rigging->pose)
                                : "the robot sends no fresh pose");
        return false;
    }
    fprintf(output, "pose: %.1f Hz, %.2f s old",
            (double)synthesizer_totals(rigging->setup.synthesizer)->poses / span, age);
    WrittenPose at =
        frame_write_pose(rigging->setup.scene->frame, pose_compose(tracker->frame, tracker->pose));
    if (rigging->tracks)
        fprintf(output, ", at [%.2f, %.2f, %.2f], yaw %.0f", at.position.x, at.position.y,
                at.position.z, at.degrees.z);
    fputc('\n', output);
    return true;
}

// For a sensor that gave readings, none of which could be set against a wall.
static bool report_uncompared(const SensorCheck *sensor, const SensorSpec *spec, bool played,
                              double rate, FILE *output) {
    bool deaf = !played && sensor->unheard_wall > 0 && sensor->unheard_wall < spec->max;
    fprintf(output, "%s%s: %.1f Hz, ",
            deaf     ? "FAIL  "
            : played ? "ok    "
                     : "note  ",
            spec->name, rate);
    if (deaf)
        fprintf(output,
                "hears nothing where the pool is %.2f m away; check that it is in the water and "
                "squarely faces a wall, and its units and 'max'\n",
                sensor->unheard_wall);
    else
        fputs(played ? "played by the bridge\n"
                     : "NOT COMPARED: no reading had a lock, a pose and a wall in view\n",
              output);
    return !deaf;
}

static bool report_sensor(SensorCheck sensor, const SensorSpec *spec, bool played, double span,
                          FILE *output) {
    size_t count = sensor.compared < MOST_COMPARED ? sensor.compared : MOST_COMPARED;
    double misses[MOST_COMPARED], rate = (double)sensor.readings / span;
    if (count == 0)
        return report_uncompared(&sensor, spec, played, rate, output);
    for (size_t i = 0; i < count; i++)
        misses[i] = fabs(sensor.measured[i] - sensor.predicted[i]);
    double miss = quantile(misses, count, 0.5), predicted = quantile(sensor.predicted, count, 0.5);
    bool agrees = verdict(output, miss <= TOLERANCE + TOLERANCE_SHARE * predicted);
    fprintf(output, "%s: %.1f Hz, measured %.2f m, predicted %.2f m, off by %.2f m%s\n", spec->name,
            rate, quantile(sensor.measured, count, 0.5), predicted, miss,
            agrees ? "" : "; check the start, the pool's size and the sensor's mount");
    return agrees;
}

static bool report_silent(const Rigging *rigging, const SensorSpec *spec, bool tapped,
                          FILE *output) {
    verdict(output, false);
    fprintf(output, "%s: 0.0 Hz, no readings; ", spec->name);
    if (tapped)
        fputs("check the tap's protocol and baud rate\n", output);
    else if (robot_port_has_understood(rigging->port))
        fputs("the robot's messages leave this sensor out\n", output);
    else
        fprintf(output, "no message came in the %s protocol, so check that and the baud rate\n",
                ROBOT_PROTOCOL_NAMES[rigging->setup.rig->protocol]);
    return false;
}

bool preflight_report(const Preflight *check, const Rigging *rigging, bool has_world, double now,
                      FILE *output) {
    const Rig *rig = rigging->setup.rig;
    double span = now - rigging->setup.now;
    bool good = verdict(output, has_world);
    fprintf(output, "world: %s\n", has_world ? rigging->setup.scene->name : "it does not answer");
    for (size_t i = 0; i < rigging->board.count; i++)
        good &= report_line(&rigging->board.lines[i], span, output);
    good &= report_pose(check, rigging, span, now, output);
    bool tapped[MOST_SENSORS] = {0}, played[MOST_SENSORS] = {0};
    for (const TapSpec *tap = rig->taps; tap < rig->taps + rig->tap_count; tap++) {
        for (size_t i = 0; i < tap->sensor_count; i++) {
            tapped[tap->sensors[i].sensor] = true;
            played[tap->sensors[i].sensor] = !tap->device[0];
        }
    }
    for (size_t i = 0; i < rig->robot->sensor_count; i++) {
        const SensorSpec *spec = &rig->robot->sensors[i];
        if (tapped[i] || (rigging->port && spec->type == SENSOR_RANGE))
            good &= check->sensors[i].readings > 0
                        ? report_sensor(check->sensors[i], spec, played[i], span, output)
                        : report_silent(rigging, spec, tapped[i], output);
    }
    return good;
}
