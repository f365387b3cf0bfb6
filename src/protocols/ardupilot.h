// ArduPilot's JSON physics backend (SIM_JSON): pulses come as one binary packet, and the vehicle's
// state goes back as one line.
#ifndef GHOSTPOOL_PROTOCOLS_ARDUPILOT_H
#define GHOSTPOOL_PROTOCOLS_ARDUPILOT_H

#include "base/maths.h"

#include <stdint.h>

enum {
    ARDUPILOT_MOST_SERVOS = 32,
    ARDUPILOT_LARGEST_PACKET = 8 + 2 * ARDUPILOT_MOST_SERVOS,
    ARDUPILOT_RANGES = 6,
    ARDUPILOT_LINE_SIZE = 768,
};

// The step that its control loops are made for, in seconds.
#define ARDUPILOT_STEP 0.0025

typedef struct {
    uint16_t rate;  // frames a second
    uint32_t frame; // counts up from its start; a repeat means that the answer was lost
    size_t count;
    double shares[ARDUPILOT_MOST_SERVOS]; // 1100 to 1900 µs as -1 to 1; no pulse is 0
} Servos;

// The size of the packet that starts with these two bytes, or 0 if none does.
size_t ardupilot_packet_size(const uint8_t bytes[2]);
// Reads a whole packet.
Servos ardupilot_read_servos(const uint8_t *packet);

// SI units, radians and NED.
typedef struct {
    double time;
    Pose pose;
    Vec3 velocity;    // in the world's frame
    Vec3 spin, force; // in the body's; the force is specific
    size_t range_count;
    double ranges[ARDUPILOT_RANGES]; // one that is not finite is left out
} Physics;

// Returns the line's length.
size_t ardupilot_write_physics(const Physics *physics, char line[ARDUPILOT_LINE_SIZE]);

#endif
