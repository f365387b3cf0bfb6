#include "bridge/ardupilot_port.h"

#include "vehicle/model.h"

#include <string.h>

// A frame that is sent again this long after it went to the world is taken to have been lost.
static const double PATIENCE = 5;

void ardupilot_port_start(ArdupilotPort *port, Tether *tether, const RobotSpec *robot, Wire wire,
                          Notifier notifier) {
    *port = (ArdupilotPort){tether, robot, wire, notifier, .heard = false};
}

// It keeps the last value of one that is left out, so a clear beam reads just past its `max`.
static void add_ranges(const RobotSpec *robot, const Gpool__VehicleReport *report,
                       Physics *physics) {
    size_t sensors[MOST_SENSORS], count = robot_range_sensors(robot, sensors);
    for (size_t i = 0; i < count && i < ARDUPILOT_RANGES && sensors[i] < report->n_readings; i++) {
        const Gpool__VehicleReading *reading = report->readings[sensors[i]];
        double range = reading->n_ranges > 0 && !isnan(reading->time) ? reading->ranges[0] : NAN;
        physics->ranges[physics->range_count++] =
            range == READING_CLEAR ? robot->sensors[sensors[i]].max + 1 : range;
    }
}

// It adds its own sensors' errors, so this is the truth.
static void answer(void *context, uint64_t tag, const VehicleNews *news) {
    ArdupilotPort *port = context;
    const BodyMotion *motion = &news->motion;
    Physics physics = {motion->time, motion->pose,
                       quat_rotate(motion->pose.attitude, motion->velocity), motion->spin,
                       .force = {0, 0, -GRAVITY}};
    double interval = port->has_last ? physics.time - port->last.time : 0;
    if (interval > 0)
        physics.force =
            vec_along(physics.force, vec_sub(physics.velocity, port->last.velocity), 1 / interval);
    physics.force = quat_rotate(quat_inverse(physics.pose.attitude), physics.force);
    add_ranges(port->robot, news->report, &physics);
    port->last = physics;
    port->has_last = true;
    size_t size = ardupilot_write_physics(&physics, port->line);
    port->line_size = (uint32_t)tag == port->frame ? size : 0;
    port->wire.write(port->wire.context, (int)(tag >> 32), port->line, size);
    // A longer gap is a pause, in which the world ran freely.
    if (interval > 2 * ARDUPILOT_STEP && interval < 0.1 && !port->told_of_step) {
        port->told_of_step = true;
        notify(&port->notifier,
               "warning: ArduPilot gets only %.0f frames a second of this world; set its "
               "SCHED_LOOP_RATE to no more, or give the bridge a scene file",
               1 / interval);
    }
}

static void take_servos(ArdupilotPort *port, int peer, const Servos *servos, double now) {
    bool repeated = port->heard && servos->frame == port->frame;
    if (repeated && port->line_size > 0)
        port->wire.write(port->wire.context, peer, port->line, port->line_size);
    if (repeated && (port->line_size > 0 || now < port->asked + PATIENCE))
        return;
    Steering steering = {.seconds = servos->rate ? 1.0 / servos->rate : ARDUPILOT_STEP,
                         .afresh = port->heard && servos->frame < port->frame,
                         .answer = answer,
                         .context = port,
                         .tag = (uint64_t)peer << 32 | servos->frame};
    memcpy(steering.shares, servos->shares, sizeof steering.shares);
    if (steering.afresh)
        notify(&port->notifier, "ArduPilot has restarted, so the vehicle is back at its start");
    port->has_last &= !steering.afresh;
    port->heard = true;
    port->frame = servos->frame;
    port->asked = now;
    port->line_size = 0;
    tether_steer(port->tether, &steering, now);
}

size_t ardupilot_port_take(ArdupilotPort *port, int peer, const uint8_t *bytes, size_t size,
                           bool datagram, double now) {
    uint8_t *packet = port->packets[peer].bytes;
    size_t *held = &port->packets[peer].size, noise = 0;
    for (size_t i = 0; i < size; i++) {
        packet[(*held)++] = bytes[i];
        if (*held == 2 && ardupilot_packet_size(packet) == 0) {
            packet[0] = packet[--*held];
            noise++;
        } else if (*held > 2 && *held == ardupilot_packet_size(packet)) {
            Servos servos = ardupilot_read_servos(packet);
            *held = 0;
            take_servos(port, peer, &servos, now);
        }
    }
    if (datagram) {
        noise += *held;
        *held = 0;
    }
    return noise;
}

void ardupilot_port_forget(ArdupilotPort *port, int peer) {
    port->packets[peer].size = 0;
}
