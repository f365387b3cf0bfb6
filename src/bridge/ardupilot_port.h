// Makes a virtual vehicle the physics of an ArduPilot simulation, in lockstep with it.
// It does no I/O of its own.
#ifndef GHOSTPOOL_BRIDGE_ARDUPILOT_PORT_H
#define GHOSTPOOL_BRIDGE_ARDUPILOT_PORT_H

#include "bridge/tether.h"
#include "bridge/wire.h"
#include "protocols/ardupilot.h"

// Its fields are private.
typedef struct {
    Tether *tether;
    const RobotSpec *robot;
    Wire wire;
    Notifier notifier;
    struct {
        size_t size;
        uint8_t bytes[ARDUPILOT_LARGEST_PACKET];
    } packets[LINK_MOST_PEERS];
    bool heard, told_of_step, has_last;
    uint32_t frame;
    double asked;
    Physics last;
    size_t line_size; // 0 until that frame is answered
    char line[ARDUPILOT_LINE_SIZE];
} ArdupilotPort;

// The tether and the robot are borrowed.
void ardupilot_port_start(ArdupilotPort *port, Tether *tether, const RobotSpec *robot, Wire wire,
                          Notifier notifier);

// For when the peer has come or gone: drops the part of a packet that it had sent.
void ardupilot_port_forget(ArdupilotPort *port, int peer);

// Returns how many of the bytes were noise.
size_t ardupilot_port_take(ArdupilotPort *port, int peer, const uint8_t *bytes, size_t size,
                           bool datagram, double now);

#endif
