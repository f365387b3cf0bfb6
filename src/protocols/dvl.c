#include "protocols/dvl.h"

#include <stdio.h>
#include <string.h>

static Scan scan(const uint8_t *bytes, size_t size) {
    if (bytes[0] == '{')
        return json_line_scan(bytes, size);
    if (bytes[0] == 'w' && (size == 1 || bytes[1] == 'r' || bytes[1] == 'c'))
        return sentence_scan(bytes, size);
    return (Scan){SCAN_OTHER, 0};
}

const Framing DVL_FRAMING = {scan, 115200};

double dvl_bearing(size_t beam) {
    return angle_wrap((135 + 90 * (double)beam) * DEGREE);
}

static bool is_json(const TextFrame *line) {
    return line->bytes[0] == '{';
}

static bool is_named(const TextFrame *line, const char *name) {
    return field_is(line, sentence_field(line, 0), name);
}

static void note_beam(const TextFrame *report, Field id, Field distance, DvlRanges *ranges) {
    double beam = field_value(report, id);
    if (beam >= 0 && beam < DVL_BEAMS)
        ranges->beam_fields[(size_t)beam] = distance;
}

static void find_json_ranges(const TextFrame *report, DvlRanges *ranges) {
    Field type = json_line_key(report, "type"); // the oldest format has none
    if (type.at && !field_is(report, type, "\"velocity\""))
        return;
    ranges->altitude_field = json_line_key(report, "altitude");
    Field list = json_line_key(report, "transducers");
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        Field item = json_line_item(report, list, i);
        note_beam(report, json_line_member(report, item, "id"),
                  json_line_member(report, item, "distance"), ranges);
    }
}

static double range_in(const TextFrame *report, Field field) {
    double range = field_value(report, field);
    return range > 0 ? range : NAN;
}

// A positive range counts even if its flag is false: better a doubtful hit than a hidden one.
bool dvl_read_ranges(const TextFrame *report, DvlRanges *ranges) {
    *ranges = (DvlRanges){.kind = report->bytes[is_json(report) ? 0 : 2]};
    if (is_json(report))
        find_json_ranges(report, ranges);
    else if (is_named(report, "wrz") || is_named(report, "wrx"))
        ranges->altitude_field = sentence_field(report, ranges->kind == 'z' ? 5 : 6);
    else if (is_named(report, "wru"))
        note_beam(report, sentence_field(report, 1), sentence_field(report, 3), ranges);
    else if (is_named(report, "wrt"))
        for (size_t i = 0; i < DVL_BEAMS; i++)
            ranges->beam_fields[i] = sentence_field(report, i + 1);
    ranges->altitude = range_in(report, ranges->altitude_field);
    bool any = ranges->altitude_field.at;
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        ranges->beams[i] = range_in(report, ranges->beam_fields[i]);
        any |= ranges->beam_fields[i].at > 0;
    }
    return any;
}

void dvl_write_ranges(TextFrame *report, const DvlRanges *ranges) {
    enum { COUNT = DVL_BEAMS + 1 };
    Field fields[COUNT] = {[DVL_BEAMS] = ranges->altitude_field};
    double values[COUNT] = {[DVL_BEAMS] = ranges->altitude};
    memcpy(fields, ranges->beam_fields, sizeof ranges->beam_fields);
    memcpy(values, ranges->beams, sizeof ranges->beams);
    bool changed = false;
    for (size_t done = 0; done < COUNT; done++) {
        size_t last = 0; // from the end backwards, so that the fields still to write stay put
        for (size_t i = 1; i < COUNT; i++)
            last = fields[i].at > fields[last].at ? i : last;
        double old = range_in(report, fields[last]), value = values[last];
        if (fields[last].at && (isfinite(value) ? value != old : !isnan(old))) {
            field_write(report, fields[last], isfinite(value) ? greater(value, 0.05) : -1,
                        is_json(report) ? 4 : 2);
            changed = true;
        }
        fields[last] = (Field){0};
    }
    if (changed && !is_json(report))
        sentence_seal(report);
}

double dvl_altitude(const double beams[DVL_BEAMS]) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        if (reading_is_hit(beams[i])) {
            sum += beams[i];
            count++;
        }
    }
    return count > 0 ? sum / count * cos(DVL_TILT) : NAN;
}

bool dvl_read_times(const TextFrame *report, double *valid, double *sent) {
    bool json = is_json(report);
    if (!json && !is_named(report, "wrz"))
        return false;
    *valid = field_value(report, json ? json_line_key(report, "time_of_validity")
                                      : sentence_field(report, 8)) /
             1e6;
    *sent = field_value(report, json ? json_line_key(report, "time_of_transmission")
                                     : sentence_field(report, 9)) /
            1e6;
    return *valid > 0 && *sent >= *valid && isfinite(*sent);
}

bool dvl_read_pose(const TextFrame *report, PoseReport *pose) {
    static const char *const keys[] = {"ts",   "x",     "y",   "z",     "std",
                                       "roll", "pitch", "yaw", "status"};
    if (is_json(report) ? !field_is(report, json_line_key(report, "type"), "\"position_local\"")
                        : !is_named(report, "wrp"))
        return false;
    double v[9];
    for (size_t i = 0; i < 9; i++)
        v[i] = field_value(report, is_json(report) ? json_line_key(report, keys[i])
                                                   : sentence_field(report, i + 1));
    Quat attitude = quat_from_rpy(vec_scale((Vec3){v[5], v[6], v[7]}, DEGREE));
    *pose = (PoseReport){v[0], true, true, {{v[1], v[2], v[3]}, attitude}};
    return !(v[8] > 0);
}

double dvl_sound_speed(const TextFrame *line) {
    Field field = {0};
    if (is_json(line)) {
        Field result = json_line_key(line, "result");
        field = json_line_member(line, result.at ? result : json_line_key(line, "parameters"),
                                 "speed_of_sound");
    } else if (is_named(line, "wrc") || is_named(line, "wcs")) {
        field = sentence_field(line, 1);
    }
    double speed = field_value(line, field);
    return speed >= 1000 && speed <= 2000 ? speed : NAN;
}

bool dvl_read_answer(const TextFrame *line, const char *command, bool *accepted) {
    if (!is_json(line)) {
        *accepted = is_named(line, "wra");
        return *accepted || is_named(line, "wrn") || is_named(line, "wr?") || is_named(line, "wr!");
    }
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\"", command);
    *accepted = field_is(line, json_line_key(line, "success"), "true");
    return field_is(line, json_line_key(line, "response_to"), quoted);
}
