// An NMEA echosounder, in its cable or played.
#include "protocols/nmea.h"
#include "fuzz/support/cable.h"

static size_t depth(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]) {
    TextFrame sentence;
    text_frame_set(&sentence, frame, size);
    NmeaKind kind = nmea_read_depth(&sentence, ranges);
    ranges[0] = ranges[0] > 0 ? ranges[0] : NAN;
    return kind != NMEA_OTHER;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cable_run(&(CableKind){TAP_NMEA, &NMEA_FRAMING, SENSOR_RANGE, POSE_FIXED, dress_sentence, depth,
                           0.01},
              steps_start(data, size));
    return 0;
}
