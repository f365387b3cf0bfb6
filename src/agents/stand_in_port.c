#include "agents/stand_in_port.h"

#include "protocols/native_drive.h"
#include "vehicle/helm.h"

static const double SILENCE = 1;

static uint32_t milliseconds(const StandInPort *port) {
    return (uint32_t)lround(stand_in_state(port->stand_in)->time * 1000);
}

static void tell_motion(StandInPort *port) {
    const StandInState *state = stand_in_state(port->stand_in);
    const VehicleState *body = stand_in_body(port->stand_in);
    bool contact = gpfw_robot_contact(stand_in_link(port->stand_in), milliseconds(port));
    BodyMotion motion = {state->time, state->reported, body->velocity, body->spin,
                         (uint8_t)((contact ? GPFW_MOTION_CONTACT : 0) |
                                   (body->diverged ? GPFW_MOTION_DIVERGED : 0))};
    uint8_t wire[GPFW_MAX_WIRE_BYTES];
    port->write(port->context, wire, native_write_motion(&motion, port->sequence, wire));
}

static void take_drive(StandInPort *port, const gpfw_frame *frame, const gpfw_drive *drive) {
    double shares[GPFW_MAX_ACTUATORS];
    native_read_shares(frame, shares);
    helm_set_shares(port->model, stand_in_body(port->stand_in), shares, GPFW_MAX_ACTUATORS);
    port->sequence = drive->sequence;
    port->unordered = 0;
    port->lockstep = drive->step_ms > 0;
    port->owed =
        port->lockstep ? (unsigned)greater(1, round(drive->step_ms / 1000.0 / STAND_IN_STEP)) : 0;
    if (!port->lockstep)
        tell_motion(port);
}

// The stand-in's range finders are the controller's, so with no fusion their ranges still count.
static void take_report(StandInPort *port, const gpfw_report *report) {
    gpfw_robot *link = stand_in_link(port->stand_in);
    gpfw_reading readings[GPFW_MAX_SENSORS];
    for (uint8_t i = 0; i < GPFW_MAX_SENSORS; i++) {
        readings[i] = gpfw_robot_reading(link, milliseconds(port), i);
        if (readings[i].source == GPFW_SOURCE_STALE)
            readings[i].source = GPFW_SOURCE_REAL;
    }
    gpfw_reply reply = {report->sequence, report->sampled,
                        gpfw_robot_flags(link, milliseconds(port)) &
                            (uint8_t)~GPFW_FLAG_FUSION_OFF};
    uint8_t wire[GPFW_MAX_WIRE_BYTES];
    port->write(port->context, wire, gpfw_encode_reply(&reply, readings, wire));
}

void stand_in_port_receive(StandInPort *port, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        gpfw_frame frame;
        gpfw_drive drive;
        gpfw_report report;
        if (gpfw_deframe(&port->deframer, bytes[i], &frame) != GPFW_OK)
            continue;
        if (gpfw_decode_drive(&frame, &drive) == GPFW_OK)
            take_drive(port, &frame, &drive);
        else if (gpfw_decode_report(&frame, &report) == GPFW_OK)
            take_report(port, &report);
    }
}

void stand_in_port_step(StandInPort *port) {
    if (port->owed == 0 && ++port->unordered * STAND_IN_STEP > SILENCE)
        helm_stop(stand_in_body(port->stand_in));
    stand_in_coast(port->stand_in);
    port->answer_due = port->owed == 1;
    port->owed -= port->owed > 0;
}

void stand_in_port_settle(StandInPort *port) {
    if (port->answer_due && port->owed == 0)
        tell_motion(port);
    port->answer_due = false;
}
