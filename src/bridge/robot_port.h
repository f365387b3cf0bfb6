// Talks to a robot that speaks one of our own protocols: bytes in, samples to the synthesizer,
// replies out. It does no I/O of its own.
#ifndef GHOSTPOOL_BRIDGE_ROBOT_PORT_H
#define GHOSTPOOL_BRIDGE_ROBOT_PORT_H

#include "base/error.h"
#include "base/frame.h"
#include "bridge/tether.h"
#include "bridge/wire.h"
#include "gpfw_frame.h"
#include "scene/rig.h"
#include "synth/tracker.h"

typedef enum {
    PORT_DROP_NOISE,
    PORT_DROP_CHECKSUM,
    PORT_DROP_MISFIT,  // intact, but of the wrong version, type or length
    PORT_DROP_BACKLOG, // a reply that the link could not have delivered in time
    PORT_DROP_CAUSES,
} PortDrop;
extern const char *const PORT_DROP_NAMES[];

typedef struct RobotPort RobotPort;

// `frame` is the one that text poses are in. The synthesizer must outlive the port.
RobotPort *robot_port_new(RobotProtocol protocol, Synthesizer *synthesizer, Frame frame, Wire wire,
                          Notifier notifier);
void robot_port_free(RobotPort *port);

// Puts its samples on the tracker's clock, beside those of taps; replies still carry the robot's
// own times. The robot's poses then go through the tracker if `gives_pose`, and are else ignored.
void robot_port_use_tracker(RobotPort *port, Tracker *tracker, bool gives_pose);

// The robot is a virtual vehicle, so commands to its actuators are taken too. The tether is
// borrowed.
void robot_port_use_tether(RobotPort *port, Tether *tether);

// Frames of the modem's types go to `take`. Without one they are refused.
typedef void TakeModemFrame(void *context, int peer, const gpfw_frame *frame, double now);
void robot_port_pass_modem(RobotPort *port, TakeModemFrame *take, void *context);
Wire robot_port_wire(const RobotPort *port);

Listener robot_port_listener(RobotPort *port);
bool robot_port_has_understood(const RobotPort *port);   // any message at all
const uint64_t *robot_port_drops(const RobotPort *port); // by PortDrop

#endif
