// For a controller on the bench: it commands a virtual vehicle's actuators, and is told how the
// vehicle moves and what its navigation sensors read. docs/bench-testing.md has the layout.
//
// It keeps no state. Take frames from gpfw_robot_take, or from a deframer of your own. Encoders and
// decoders behave as in gpfw_wire.h.
#ifndef GPFW_DRIVE_H
#define GPFW_DRIVE_H

#include "gpfw_wire.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GPFW_MAX_ACTUATORS 16
#define GPFW_FULL 10000 // a command goes from -GPFW_FULL through 0, at rest, to GPFW_FULL
#define GPFW_DRIVE_BYTES(actuators) GPFW_WIRE_BYTES(2 + 2 * (actuators))
#define GPFW_MAX_VALUES 9

enum { GPFW_MOTION_CONTACT = 1, GPFW_MOTION_DIVERGED = 2 };

// The values of each, in order.
typedef enum {
    GPFW_IMU,      // specific force x, y, z in 1e-6 m/s²; rates in 1e-6 rad/s; rpy in 1e-6 rad
    GPFW_PRESSURE, // depth in mm; absolute pressure in Pa
    GPFW_COMPASS,  // magnetic heading in 1e-6 rad; field x, y, z in nT
    GPFW_GPS,      // north, east in mm; latitude, longitude in 1e-7 degrees, given an origin
    GPFW_DVL,      // velocity x, y, z in 1e-6 m/s; altitude in mm
} gpfw_instrument;

// Controller to bridge.
typedef struct {
    uint16_t sequence;
    uint16_t step_ms; // in lockstep, how long to run before answering; 0 if the world runs freely
    uint8_t count;    // of commands, in the order of the vehicle file's actuators
} gpfw_drive;

// Bridge to controller, one for each drive: the truth.
typedef struct {
    uint16_t sequence; // the drive's
    uint8_t flags;
    uint32_t clock_ms; // the world's
    gpfw_pose pose;
    int16_t velocity[3]; // over the ground, in the body's frame, in mm/s
    int16_t spin[3];     // in 1e-3 rad/s
} gpfw_motion;

// Bridge to controller, before the motion, for each sensor that has a new reading.
typedef struct {
    uint8_t sensor; // counts the vehicle's navigation sensors, as the scene lists them
    uint8_t type;   // a gpfw_instrument, or a later version's
    uint8_t count;  // of values; 0 with no fix or bottom lock
    uint32_t clock_ms;
} gpfw_navigation;

size_t gpfw_encode_drive(const gpfw_drive *drive, const int16_t *commands, uint8_t *wire);
gpfw_status gpfw_decode_drive(const gpfw_frame *frame, gpfw_drive *drive);
// From a frame that gpfw_decode_drive accepted; 0 for one that it does not hold.
int16_t gpfw_drive_command(const gpfw_frame *frame, uint8_t actuator);

size_t gpfw_encode_motion(const gpfw_motion *motion, uint8_t *wire);
gpfw_status gpfw_decode_motion(const gpfw_frame *frame, gpfw_motion *motion);

size_t gpfw_encode_navigation(uint16_t sequence, const gpfw_navigation *navigation,
                              const int32_t *values, uint8_t *wire);
gpfw_status gpfw_decode_navigation(const gpfw_frame *frame, gpfw_navigation *navigation);
// From a frame that gpfw_decode_navigation accepted; 0 for one that it does not hold.
int32_t gpfw_navigation_value(const gpfw_frame *frame, uint8_t index);

#ifdef __cplusplus
}
#endif

#endif
