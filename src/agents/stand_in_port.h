// Lets an outside controller be the stand-in's brain. To that controller it looks as a bridge to a
// virtual vehicle does: it takes actuator commands, and answers with the stand-in's motion and its
// fused ranges. It does no I/O of its own.
#ifndef GHOSTPOOL_AGENTS_STAND_IN_PORT_H
#define GHOSTPOOL_AGENTS_STAND_IN_PORT_H

#include "agents/stand_in.h"

// Set the first four, and zero the rest.
typedef struct {
    StandIn *stand_in;
    const VehicleModel *model;
    void (*write)(void *context, const uint8_t *bytes, size_t size);
    void *context;
    bool lockstep;      // the last command asked for it
    unsigned owed;      // steps before that command is answered
    uint16_t sequence;  // of that command
    unsigned unordered; // steps since then
    bool answer_due;
    gpfw_deframer deframer;
} StandInPort;

void stand_in_port_receive(StandInPort *port, const uint8_t *bytes, size_t size);

// Moves on by one step. The thrusters stop after a second with no command.
void stand_in_port_step(StandInPort *port);

// Call it once that step's report to the bridge has been answered, or has run out of time.
void stand_in_port_settle(StandInPort *port);

#endif
