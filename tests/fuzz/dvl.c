// A Water Linked DVL, in JSON or its serial protocol: in its cable, played, and as a pose source.
#include "protocols/dvl.h"
#include "fuzz/support/cable.h"

static void dress(Step *step) {
    if (step->size > 0 && step->bytes[0] != '{')
        dress_sentence(step);
}

static size_t ranges_of(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]) {
    TextFrame report;
    DvlRanges read;
    text_frame_set(&report, frame, size);
    if (!dvl_read_ranges(&report, &read))
        return 0;
    for (size_t i = 0; i < DVL_BEAMS; i++)
        ranges[i] = read.beams[i];
    ranges[DVL_BEAMS] = read.altitude;
    return DVL_BEAMS + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const double least_written = 0.05;
    cable_run(
        &(CableKind){TAP_DVL, &DVL_FRAMING, SENSOR_DVL, POSE_DVL, dress, ranges_of, least_written},
        steps_start(data, size));
    return 0;
}
