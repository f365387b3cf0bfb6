// An NMEA echosounder, in its cable or played; or, if the first byte is odd, a CTD whose lines of
// numbers may have the same checksum.
#include "protocols/nmea.h"
#include "bridge/taps/sea.h"
#include "fuzz/support/cable.h"
#include "fuzz/support/poolside.h"

#include <stdlib.h>

static size_t depth(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]) {
    TextFrame sentence;
    text_frame_set(&sentence, frame, size);
    NmeaKind kind = nmea_read_depth(&sentence, ranges);
    ranges[0] = ranges[0] > 0 ? ranges[0] : NAN;
    return kind != NMEA_OTHER;
}

static size_t count_lines(const Tape *tape) {
    size_t count = 0;
    for (size_t i = 0; i < tape->size; i++)
        count += tape->bytes[i] == '\r' || tape->bytes[i] == '\n';
    return count;
}

// D is bytes from the device, A sets the anomaly, and W lets time pass.
static void tap_ctd(Steps steps) {
    Poolside poolside;
    poolside_start(&poolside, steps.options[1] & CABLE_VIRTUAL ? FUSION_VIRTUAL : FUSION_MIN,
                   LOCALIZE_NONE);
    ColumnsSpec spec = {.columns = {steps.options[0] / 2 % 4, NO_COLUMN, 4, 5, NO_COLUMN},
                        .units = {1, 1, 0.1, 1, 1}};
    Anomalies anomalies = {.count = 1, .readings = {{.values = {8, 35, 3.6, 1482, 2}}}};
    Tape from_device = {0}, to_device = {0}, to_client = {0};
    SeaTap tap = {&spec, poolside.synthesizer, tape_wire(&to_device, LINK_SERIAL),
                  tape_wire(&to_client, LINK_SERIAL), .anomalies = &anomalies};
    Listener device = sea_tap_device_listener(&tap);
    for (Step step; steps_next(&steps, "DAW", &step);) {
        if (step.action == 'D') {
            step_dress(&step, dress_sentence);
            tape_add(&from_device, step.bytes, step.size);
            step_send(&step, device, 0, poolside.now);
        } else if (step.action == 'A') {
            anomalies.heard = poolside.now;
            for (size_t i = 0; i < SEA_VALUES; i++)
                anomalies.readings[0].anomaly[i] = (int8_t)step.how / 4.0;
        } else {
            poolside.now += step_seconds(&step);
            REQUIRE(sea_tap_tick(&tap, poolside.now) > poolside.now);
        }
    }
    sea_tap_flush(&tap, poolside.now);
    REQUIRE(count_lines(&to_client) == count_lines(&from_device));
    REQUIRE(tap.changed > 0 || tapes_are_equal(&from_device, &to_client));
    free(from_device.bytes);
    free(to_client.bytes);
    poolside_stop(&poolside);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const CableKind kind = {TAP_NMEA,       &NMEA_FRAMING, SENSOR_RANGE, POSE_FIXED,
                                   dress_sentence, depth,         0.01};
    Steps steps = steps_start(data, size);
    if (steps.options[0] % 2)
        tap_ctd(steps);
    else
        cable_run(&kind, steps);
    return 0;
}
