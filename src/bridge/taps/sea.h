// The bridge in the cable of a CTD or a magnetometer that prints lines of numbers. A line gets the
// anomaly that came with the last pose, so it is never held for the world. With no device, it plays
// one. It does no I/O of its own and reads no clock.
#ifndef GHOSTPOOL_BRIDGE_TAPS_SEA_H
#define GHOSTPOOL_BRIDGE_TAPS_SEA_H

#include "bridge/frame_reader.h"
#include "record/recorder.h"
#include "scene/rig_columns.h"
#include "synth/synthesizer.h"

// Start it with only the first four set; the next two before it hears anything. It borrows all that
// it points to, and must not move.
typedef struct {
    const ColumnsSpec *spec;
    const Synthesizer *synthesizer;
    Wire device, client;
    const Anomalies *anomalies;
    Recorder *recorder; // may be NULL
    uint64_t lines, readings, changed, stale;
    // Private.
    FrameReader reader;
    bool mid_line; // what comes next is the rest of a line that has gone through
    double due;    // of a played device's next line
} SeaTap;

// Call it once, and only with a device.
Listener sea_tap_device_listener(SeaTap *tap);
Listener sea_tap_client_listener(SeaTap *tap);

// Does what is due, and returns when to call again.
double sea_tap_tick(SeaTap *tap, double now);
// Sends on the start of any line that it holds, as when the bridge stops.
void sea_tap_flush(SeaTap *tap, double now);

#endif
