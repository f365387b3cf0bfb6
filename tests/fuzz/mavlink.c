// MAVLink ranges and poses in a cable or, if the first byte is odd, in a .tlog.
#include "bridge/taps/rivals.h"
#include "bridge/telemetry.h"
#include "fuzz/support/cable.h"
#include "fuzz/support/poolside.h"
#include "protocols/mavlink_messages.h"

#include <stdlib.h>

enum { VERSION_1 = 1, FROM_AUTOPILOT = 2 };

// The step is a byte that picks the message, a byte of those flags, and the payload.
static void dress(Step *step) {
    static const uint32_t ids[] = {
        MAVLINK_HEARTBEAT,       MAVLINK_ATTITUDE,          MAVLINK_ATTITUDE_QUATERNION,
        MAVLINK_LOCAL_POSITION,  MAVLINK_GLOBAL_POSITION,   MAVLINK_NAMED_VALUE,
        MAVLINK_DISTANCE_SENSOR, MAVLINK_OBSTACLE_DISTANCE,
    };
    MavlinkMessage message, again;
    if (step->size < 3 || step->size - 2 > sizeof message.payload)
        return;
    uint32_t id = ids[step->bytes[0] % 8];
    message =
        (MavlinkMessage){.version_1 = step->bytes[1] & VERSION_1 && id < 256,
                         .system = 1,
                         .component = step->bytes[1] & FROM_AUTOPILOT ? MAVLINK_AUTOPILOT : 93,
                         .id = id,
                         .size = step->size - 2};
    memcpy(message.payload, step->bytes + 2, message.size);
    step->size = mavlink_encode(&message, step->bytes);
    REQUIRE(MAVLINK_FRAMING.scan(step->bytes, step->size).kind == SCAN_FRAME);
    mavlink_decode(step->bytes, &again);
    REQUIRE(again.id == id && memcmp(again.payload, message.payload, sizeof again.payload) == 0);
}

static size_t ranges_of(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]) {
    (void)size;
    MavlinkMessage message;
    DistanceSensor sensor;
    Ring ring = {0};
    mavlink_decode(frame, &message);
    if (distance_sensor_read(&message, &sensor)) {
        bool rated = true;
        ranges[0] = distance_sensor_reading(&sensor, DEFAULT_LEAST_CONFIDENCE, &rated);
        return 1;
    }
    if (!ring_read(&message, &ring))
        return 0;
    for (size_t i = 0; i < ring.count; i++)
        ranges[i] = ring_reading(&message, i);
    return ring.count;
}

static void watch_for_rivals(Steps steps) {
    Orientations ours = {{"sensor"}};
    RivalWatch watch;
    rival_watch_start(&watch, &ours, (Notifier){0}, 0);
    for (Step step; steps_next(&steps, "C", &step);) {
        step_dress(&step, dress);
        step_send(&step, frame_reader_listener(&watch.reader), 0, 0);
    }
}

// W moves the log's clock on, and each D is a record unless it is raw.
static const char *write_log(Steps steps) {
    Tape log = {0};
    uint64_t microseconds = UINT64_C(1700000000000000);
    for (Step step; steps_next(&steps, "DW", &step);) {
        if (step.action == 'W') {
            microseconds += (uint64_t)(step_seconds(&step) * 1e6);
            continue;
        }
        for (int shift = 56; shift >= 0 && !(step.how & HOW_RAW); shift -= 8)
            tape_add(&log, &(uint8_t){(uint8_t)(microseconds >> shift)}, 1);
        step_dress(&step, dress);
        tape_add(&log, step.bytes, step.size);
    }
    const char *path = fuzz_file("dive.tlog", log.bytes, log.size);
    free(log.bytes);
    return path;
}

static void fuse_log(Steps steps) {
    static const Scene scene = {.sound_speed = 1480};
    Poolside poolside;
    poolside_start(&poolside, steps.options[1] & CABLE_OPEN ? FUSION_OPEN : FUSION_MIN,
                   LOCALIZE_NONE);
    Rig *rig = rig_new(&poolside.robot);
    TrackerSetup tracking = poolside.tracker.setup;
    tracking.epoch = poolside.now = 0;
    tracking.no_position = steps.options[1] & CABLE_WALLS;
    Telemetry telemetry;
    Error error = {0};
    REQUIRE(telemetry_open(&telemetry, write_log(steps), rig, &scene, tracking, &error));
    for (Sample sample = {0}; telemetry_next(&telemetry, &sample); poolside_answer(&poolside)) {
        REQUIRE(sample.time >= poolside.now && isfinite(sample.time));
        synthesizer_submit(poolside.synthesizer, &sample, poolside.now = sample.time,
                           (Recipient){0});
    }
    REQUIRE(telemetry_conclude(&telemetry, &error) || (error.kind == ERROR_INPUT && error.text[0]));
    telemetry_close(&telemetry);
    free(rig);
    poolside_stop(&poolside);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Steps steps = steps_start(data, size);
    if (steps.options[0] % 2) {
        fuse_log(steps);
        return 0;
    }
    cable_run(&(CableKind){TAP_MAVLINK, &MAVLINK_FRAMING, SENSOR_RANGE, POSE_MAVLINK, dress,
                           ranges_of, 0},
              steps);
    watch_for_rivals(steps);
    return 0;
}
