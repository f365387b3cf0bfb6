// What a tap knows of one protocol, and what the tap does for it.
//
// A device reckons ranges by its own sound speed, which need not be the water's. Ranges here are in
// its metres, and the synthesizer gets true ones.
#ifndef GHOSTPOOL_BRIDGE_TAPS_DIALECT_H
#define GHOSTPOOL_BRIDGE_TAPS_DIALECT_H

#include "bridge/frame_reader.h"
#include "bridge/switchboard.h"
#include "bridge/taps/relay.h"
#include "bridge/taps/tap.h"
#include "bridge/taps/usher.h"

// A device with no transducer. The frames that it plays hold no echo, and are fused as a real
// device's would be, so a reading that cannot be fused is invalid.
typedef struct {
    size_t state_size;
    void (*start)(Tap *tap); // this and the next two may be NULL
    // A piece from a client; an empty one is a break.
    void (*hear)(Tap *tap, const uint8_t *bytes, size_t size, bool is_frame);
    void (*deserted)(Tap *tap); // the last client has gone
    double (*tick)(Tap *tap);   // returns when to call again
} Player;

typedef struct {
    const Framing *framing;
    const Player *player;
    size_t state_size;
    // Ends in one call of tap_pass, tap_fuse or tap_follow.
    void (*from_device)(Tap *tap, const uint8_t *frame, size_t size);
    // Only looks. This and the next may be NULL.
    void (*from_client)(Tap *tap, const uint8_t *frame, size_t size);
    // Asks the device for a reading, and returns how long to wait for it.
    double (*drive)(Tap *tap);
    unsigned habits; // of the link to a real device, as LineHabit
} Dialect;

extern const Dialect PING1D_DIALECT, PING360_DIALECT, MAVLINK_DIALECT, NMEA_DIALECT, DVL_DIALECT;
extern const Player PING1D_PLAYER, PING360_PLAYER, MAVLINK_PLAYER, NMEA_PLAYER, DVL_PLAYER;

// The last ping that was fused, for devices that tell of each in several kinds of message.
typedef struct {
    unsigned kinds;
    double range, time;
} LastPing;

struct Tap {
    TapSetup setup;
    const Dialect *dialect;
    const RobotSpec *robot;
    void *state, *player_state; // zeroed at first; `player_state` is NULL with a real device
    double now;
    double sound_speed; // the device's setting
    double next_drive;
    bool driving; // the readings that come are those that we asked for
    uint64_t reading_count;
    LastPing last_ping;
    StampClock clocks[MOST_SENSORS]; // by slot, since each may have its own sender
    // For a Rewrite: the newest result of all, and the newest for each Aim.part.
    Result result;
    FusedReading parts[MOST_PARTS];
    FrameReader from_device, from_clients;
    Relay to_clients, to_device;
    Usher usher;
};

// The tap's sensors are counted by `slot`; all but MAVLink have only slot 0.
const SensorSpec *tap_sensor(const Tap *tap, size_t slot);
bool tap_is_ghost_alone(const Tap *tap);

// A reading from the device's range, which is read as by reading_from_number.
RealReading tap_reading(const Tap *tap, size_t slot, double range, Aim aim);

void tap_pass(Tap *tap, const uint8_t *frame, size_t size);

typedef struct {
    const RealReading *readings;
    size_t count; // from 1 to MOST_READINGS
    Ping ping;    // its levels lie in the frame
    double age;   // by the device's own stamp
} Heard;

// Holds the frame, and all behind it, until the readings are fused and it has been rewritten.
void tap_fuse(Tap *tap, const uint8_t *frame, size_t size, Heard heard, Rewrite *rewrite);
// Rewrites the frame from the results of those before it.
void tap_follow(Tap *tap, const uint8_t *frame, size_t size, Rewrite *rewrite);

// Whether a message tells again of the last ping: it is the first of its `kind` (one bit) within
// `window` seconds, and has the same range to within `tolerance`. If not, it becomes the last ping.
bool tap_repeats(Tap *tap, unsigned kind, double range, double tolerance, double window);

// For a Rewrite. If the ghost won on this part, puts its reading in place of `*range`.
bool tap_replace(const Tap *tap, size_t part, double *range);
// For a Rewrite. Sends a reading to the rig's `output`, if it has one.
void tap_output(Tap *tap, size_t slot, double reading, unsigned confidence);

// For a Player: a frame that it sends. For `drive`: one to the device, real or played.
void tap_play(Tap *tap, const void *frame, size_t size);
void tap_command(Tap *tap, const uint8_t *frame, size_t size);

// Whether a thing that is done every `period` is due now. If so, it moves `*due` on.
bool tap_is_due(const Tap *tap, double *due, double period);

#endif
