// Plays steps through a tap and a pose source, and requires the promises of docs/taps.md.
//
//     D  bytes from the device       A  the world answers, and `how` is its ghost's range
//     C  bytes from a client         W  time passes
//     P  a second client comes or goes                F  the key that turns fusion off and on
//     R  one frame from the device, which is compared with what the client gets for it
#ifndef GHOSTPOOL_TESTS_FUZZ_CABLE_H
#define GHOSTPOOL_TESTS_FUZZ_CABLE_H

#include "base/sense.h"
#include "fuzz/support/steps.h"
#include "protocols/framer.h"
#include "scene/rig.h"

// The first byte of options is the target's own. These are in the second.
enum {
    CABLE_PLAYED = 1,
    CABLE_OPEN = 2,
    CABLE_VIRTUAL = 4,
    CABLE_SERIAL = 8,
    CABLE_OUTPUT = 16,   // to an autopilot; the tap then also asks a Ping device for readings
    CABLE_OWN_POSE = 32, // the pose comes from the device's bytes too
    CABLE_WALLS = 128,
};

typedef struct {
    TapProtocol protocol;
    const Framing *framing;
    SensorType sensor;
    PoseProtocol pose; // for CABLE_OWN_POSE
    Dress *dress;
    // Lists the ranges that a frame reports, with NaN for what is no hit, and returns how many.
    size_t (*ranges)(const uint8_t *frame, size_t size, double ranges[MOST_PARTS]);
    double rounding; // of a range that is written, in metres
} CableKind;

void cable_run(const CableKind *kind, Steps steps);

#endif
