// The bridge in a sensor's own cable. What it need not change passes byte for byte and in order,
// both ways, and nothing from a client waits for a reading. With no device, it plays one.
// It does no I/O of its own and reads no clock.
#ifndef GHOSTPOOL_BRIDGE_TAPS_TAP_H
#define GHOSTPOOL_BRIDGE_TAPS_TAP_H

#include "bridge/tether.h"
#include "bridge/wire.h"
#include "protocols/mavlink.h"
#include "scene/rig.h"
#include "synth/tracker.h"

// What it points to must outlive the tap.
typedef struct {
    const TapSpec *spec;
    Synthesizer *synthesizer;
    const Tracker *tracker;
    Notifier notifier;
    double water_sound_speed;
    double unix_epoch; // the Unix time at which the tracker's clock is 0
    Wire device, client, output;
    MavlinkSender *client_sender, *output_sender;
    bool drives;          // asks a Ping device for readings while no client does
    bool scans;           // the same for a Ping360 alone, at its full pace, to find the walls
    const Tether *tether; // NULL unless the robot is a virtual vehicle
} TapSetup;

typedef struct {
    uint64_t frames, readings, changed; // from the device
    uint64_t time_outs;                 // frames that never became whole, either way
} TapTotals;

typedef struct Tap Tap;

// Free it only when the synthesizer has nothing pending.
Tap *tap_new(const TapSetup *setup);
void tap_free(Tap *tap);

Listener tap_device_listener(Tap *tap);
Listener tap_client_listener(Tap *tap);

// Does what is due, and returns when to call again.
double tap_tick(Tap *tap, double now);
// Sends on the start of any frame that it holds, as when the bridge stops.
void tap_flush(Tap *tap, double now);

TapTotals tap_totals(const Tap *tap);

// What the link to such a device needs, as LineHabit.
unsigned tap_device_habits(TapProtocol protocol);

// The MAVLink orientation of one of a tap's sensors.
uint8_t tapped_orientation(const RobotSpec *robot, const TappedSensor *tapped);

// As relay_is_crowded, for what is on its way to the clients.
bool tap_is_crowded(const Tap *tap);

#endif
