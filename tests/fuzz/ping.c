// A Ping1D or, if the first byte is odd, a Ping360, in its cable or played; and discovery.
#include "protocols/ping.h"
#include "bridge/taps/discovery.h"
#include "fuzz/support/cable.h"

#include <stdlib.h>

// The step is an id and a payload.
static void dress(Step *step) {
    uint8_t payload[PING_LARGEST_PAYLOAD];
    if (step->size < 2 || step->size - 2 > sizeof payload)
        return;
    memcpy(payload, step->bytes + 2, step->size - 2);
    step->size =
        ping_encode((PingMessage){get_u16(step->bytes), payload, step->size - 2}, 0, step->bytes);
}

static size_t distance(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]) {
    Ping1dReading reading;
    if (!ping1d_read(frame, &reading))
        return 0;
    REQUIRE(reading.first + reading.count < size || reading.count == 0);
    bool hit = reading.confidence >= DEFAULT_LEAST_CONFIDENCE && reading.distance > 0;
    ranges[0] = hit ? reading.distance : NAN;
    return 1;
}

// Where the first sample at full scale lies, if that is within the guard.
static size_t brightest_echo(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]) {
    Ping360Reading reading;
    if (!ping360_read(frame, &reading))
        return 0;
    REQUIRE(reading.first + reading.count < size && fabs(reading.bearing) <= PI);
    const uint8_t *levels = frame + reading.first, *echo = memchr(levels, 255, reading.count);
    double range = echo ? (double)(echo - levels) * reading.period * 1480 / 2 : NAN;
    ranges[0] = range < DEFAULT_GUARD ? range : NAN;
    return 1;
}

static void discover(Steps steps) {
    Tape replies = {0};
    Discovery discovery;
    Error error;
    REQUIRE(discovery_start(&discovery, tape_wire(&replies, LINK_UDPIN), "udpin:127.0.0.1:12345",
                            &error));
    for (Step step; steps_next(&steps, "C", &step); replies.size = 0) {
        step.how = HOW_DATAGRAM;
        step_send(&step, discovery_listener(&discovery), 0, 0);
        REQUIRE((replies.size > 0) == (step.size == 9 && memcmp(step.bytes, "Discovery", 9) == 0));
    }
    free(replies.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const CableKind kinds[] = {
        {TAP_PING1D, &PING_FRAMING, SENSOR_RANGE, POSE_FIXED, dress, distance, 0},
        {TAP_PING360, &PING_FRAMING, SENSOR_PING360, POSE_FIXED, dress, brightest_echo, 0}};
    Steps steps = steps_start(data, size);
    cable_run(&kinds[steps.options[0] % 2], steps);
    discover(steps);
    return 0;
}
