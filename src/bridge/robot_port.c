#include "bridge/robot_port.h"

#include "base/memory.h"
#include "bridge/ardupilot_port.h"
#include "net/navigation_messages.h"
#include "protocols/lines.h"
#include "protocols/native.h"
#include "protocols/text_readings.h"

const char *const PORT_DROP_NAMES[] = {"noise", "bad checksum", "of the wrong length or kind",
                                       "link too slow", NULL};

// The robot gives up on a native reply after half a second, so one that would wait this long in the
// link's queue only delays the next.
static const double LONGEST_BACKLOG = 0.25;

enum { BYTES_BEFORE_DOUBT = 1000 };

typedef struct {
    uint16_t visit; // counts comings and goings, so that a newcomer gets no reply of another's
    LineReader lines;
    gpfw_deframer deframer;
    uint64_t navigated[MOST_SENSORS]; // the number of the last reading that it was sent
} Peer;

struct RobotPort {
    RobotProtocol protocol;
    Synthesizer *synthesizer;
    TextLayout layout;
    Wire wire;
    Notifier notifier;
    MillisecondClock clock;
    Peer peers[LINK_MOST_PEERS];
    uint64_t drops[PORT_DROP_CAUSES];
    size_t bytes_not_understood; // until the first good message
    bool understood, told_of_misfit;
    Tracker *tracker;
    bool gives_pose;
    Tether *tether;
    ArdupilotPort ardupilot;
    TakeModemFrame *take_modem_frame;
    void *modem;
    StampClock stamps;
    uint16_t submitted;
    double times[2 * MOST_PENDING]; // the robot's own, of the newest samples
};

RobotPort *robot_port_new(RobotProtocol protocol, Synthesizer *synthesizer, Frame frame, Wire wire,
                          Notifier notifier) {
    RobotPort *port = memory_new(1, sizeof *port);
    port->protocol = protocol;
    port->synthesizer = synthesizer;
    port->layout = text_layout(synthesizer_robot(synthesizer), frame);
    port->wire = wire;
    port->notifier = notifier;
    return port;
}

void robot_port_free(RobotPort *port) {
    free(port);
}

void robot_port_use_tracker(RobotPort *port, Tracker *tracker, bool gives_pose) {
    port->tracker = tracker;
    port->gives_pose = gives_pose;
    port->stamps = stamp_clock_start(CLOCK_NEVER_WRAPS); // the codec has unwrapped them
}

void robot_port_use_tether(RobotPort *port, Tether *tether) {
    port->tether = tether;
    ardupilot_port_start(&port->ardupilot, tether, port->layout.robot, port->wire, port->notifier);
}

void robot_port_pass_modem(RobotPort *port, TakeModemFrame *take, void *context) {
    port->take_modem_frame = take;
    port->modem = context;
}

Wire robot_port_wire(const RobotPort *port) {
    return port->wire;
}

bool robot_port_has_understood(const RobotPort *port) {
    return port->understood;
}

const uint64_t *robot_port_drops(const RobotPort *port) {
    return port->drops;
}

// A tag holds 16 bits each of the sample's number, the peer, its visit, and the native sequence or
// whether the line had a checksum.
static void reply(void *context, uint64_t tag, const Result *result) {
    RobotPort *port = context;
    int peer = (uint16_t)(tag >> 32);
    if (port->peers[peer].visit != (uint16_t)(tag >> 16))
        return;
    if (port->protocol == PROTOCOL_TEXT) {
        char line[TEXT_REPLY_SIZE];
        double time = port->times[(tag >> 48) % COUNT_OF(port->times)];
        port->wire.write(port->wire.context, peer, line,
                         text_write_reply(&port->layout, result, time, tag & 1, line));
    } else if (port->wire.backlog(port->wire.context, peer) > LONGEST_BACKLOG) {
        port->drops[PORT_DROP_BACKLOG]++;
    } else {
        uint8_t frame[GPFW_MAX_WIRE_BYTES];
        port->wire.write(port->wire.context, peer, frame,
                         native_write_reply(port->layout.robot, result, (uint16_t)tag, frame));
    }
}

// Its tag is as a reply's. Readings that the link has no room for give way to the motion.
static void tell_motion(void *context, uint64_t tag, const VehicleNews *news) {
    RobotPort *port = context;
    int peer = (uint16_t)(tag >> 32);
    uint64_t *navigated = port->peers[peer].navigated;
    uint8_t frame[GPFW_MAX_WIRE_BYTES];
    if (port->peers[peer].visit != (uint16_t)(tag >> 16))
        return;
    double backlog = port->wire.backlog(port->wire.context, peer);
    const Gpool__Navigation *navigation = news->report->navigation;
    for (size_t i = 0; navigation && i < navigation->n_readings && i < MOST_SENSORS; i++) {
        NavigationReading reading = read_navigation_reading(navigation->readings[i]);
        Instrument type = (Instrument)navigation->readings[i]->type;
        if (reading.number == navigated[i] || reading.number == 0 || (unsigned)type >= INSTRUMENTS)
            continue;
        navigated[i] = reading.number;
        if (backlog > LONGEST_BACKLOG / 2)
            port->drops[PORT_DROP_BACKLOG]++;
        else
            port->wire.write(port->wire.context, peer, frame,
                             native_write_navigation(i, type, &reading, (uint16_t)tag, frame));
    }
    if (backlog > LONGEST_BACKLOG)
        port->drops[PORT_DROP_BACKLOG]++;
    else
        port->wire.write(port->wire.context, peer, frame,
                         native_write_motion(&news->motion, (uint16_t)tag, frame));
}

static uint64_t tag_for(const RobotPort *port, int peer, uint16_t detail) {
    return (uint64_t)port->submitted << 48 | (uint64_t)peer << 32 |
           (uint64_t)port->peers[peer].visit << 16 | detail;
}

static void track(RobotPort *port, Sample *sample, double now) {
    if (sample->has_pose && port->gives_pose)
        tracker_report(port->tracker, &(PoseReport){sample->time, true, true, sample->pose}, now);
    // One that is not sane stays, to make the sample stale.
    sample->has_pose = sample->has_pose && port->gives_pose && !pose_is_sane(sample->pose);
    if (port->tracker->setup.keeps_stamps)
        return;
    double age = port->tether ? 0 : stamp_clock_age(&port->stamps, sample->time, now);
    for (size_t i = 0; i < sample->count; i++)
        sample->readings[i].age = age;
    sample->time = tracker_time(port->tracker, now);
}

static void submit(RobotPort *port, int peer, Sample *sample, uint16_t detail, double now) {
    port->times[++port->submitted % COUNT_OF(port->times)] = sample->time;
    if (port->tracker)
        track(port, sample, now);
    port->understood = true;
    synthesizer_submit(port->synthesizer, sample, now,
                       (Recipient){reply, port, tag_for(port, peer, detail)});
}

static bool first_misfit(RobotPort *port) {
    bool first = !port->told_of_misfit;
    port->told_of_misfit = true;
    return first;
}

static void take_text(RobotPort *port, int peer, uint8_t byte, double now) {
    char *line = line_reader_take(&port->peers[peer].lines, byte);
    if (!line)
        return;
    Sample sample;
    bool checksummed = false;
    LineStatus status = text_read_line(&port->layout, line, &sample, &checksummed);
    if (status == LINE_OK)
        submit(port, peer, &sample, checksummed, now);
    else
        port->drops[status == LINE_BAD_CHECKSUM ? PORT_DROP_CHECKSUM
                    : status == LINE_BAD_COUNT  ? PORT_DROP_MISFIT
                                                : PORT_DROP_NOISE]++;
    if (status == LINE_TOO_LONG && first_misfit(port))
        notify(&port->notifier,
               "warning: a line is over %d bytes, and was dropped; send fewer digits",
               LONGEST_LINE);
    if (status == LINE_BAD_COUNT && first_misfit(port))
        notify(&port->notifier,
               "warning: a line has the wrong number of fields; send t,x,y,z,roll,pitch,yaw and "
               "%zu range%s",
               port->layout.count, port->layout.count == 1 ? "" : "s");
}

static void refuse_frame(RobotPort *port, int peer, const gpfw_frame *frame, gpfw_status status) {
    port->drops[PORT_DROP_MISFIT]++;
    if (frame->type == GPFW_TYPE_REFUSAL || frame->type == GPFW_TYPE_REPLY ||
        frame->type == GPFW_TYPE_MOTION || frame->type == GPFW_TYPE_NAVIGATION) // our own, echoed
        return;
    if (frame->type == GPFW_TYPE_DRIVE && !port->tether && first_misfit(port))
        notify(&port->notifier,
               "warning: actuator commands come, but '%s' is a real robot; only one "
               "with a 'model' in the scene can be driven",
               port->layout.robot->name);
    if (status == GPFW_UNKNOWN_VERSION && first_misfit(port))
        notify(&port->notifier,
               "warning: the robot speaks version %d of the native protocol; this "
               "bridge speaks version %d",
               frame->version, GPFW_VERSION);
    uint8_t refusal[GPFW_MAX_WIRE_BYTES];
    gpfw_refusal_reason reason = status == GPFW_UNKNOWN_VERSION ? GPFW_REFUSED_VERSION
                                 : status == GPFW_UNKNOWN_TYPE  ? GPFW_REFUSED_TYPE
                                                                : GPFW_REFUSED_LENGTH;
    port->wire.write(port->wire.context, peer, refusal,
                     gpfw_encode_refusal(frame->sequence, reason, refusal));
}

static void take_drive(RobotPort *port, int peer, const gpfw_frame *frame, double now) {
    gpfw_drive drive;
    gpfw_status status = gpfw_decode_drive(frame, &drive);
    if (status != GPFW_OK) {
        refuse_frame(port, peer, frame, status);
        return;
    }
    Steering steering = {.seconds = drive.step_ms / 1000.0,
                         .answer = tell_motion,
                         .context = port,
                         .tag = tag_for(port, peer, drive.sequence)};
    native_read_shares(frame, steering.shares);
    port->understood = true;
    tether_steer(port->tether, &steering, now);
}

static void take_native(RobotPort *port, int peer, uint8_t byte, double now) {
    gpfw_frame frame;
    gpfw_status status = gpfw_deframe(&port->peers[peer].deframer, byte, &frame);
    if (status != GPFW_OK) {
        if (status != GPFW_INCOMPLETE)
            port->drops[status == GPFW_BAD_CRC ? PORT_DROP_CHECKSUM : PORT_DROP_NOISE]++;
        return;
    }
    if (frame.type >= GPFW_TYPE_FIRST_MODEM && frame.type <= GPFW_TYPE_LAST_MODEM &&
        frame.version == GPFW_VERSION && port->take_modem_frame) {
        port->understood = true;
        port->take_modem_frame(port->modem, peer, &frame, now);
        return;
    }
    if (frame.type == GPFW_TYPE_DRIVE && port->tether) {
        take_drive(port, peer, &frame, now);
        return;
    }
    gpfw_report report;
    status = gpfw_decode_report(&frame, &report);
    if (status != GPFW_OK) {
        refuse_frame(port, peer, &frame, status);
        return;
    }
    Sample sample;
    if (native_read_report(port->layout.robot, &frame, &report, &port->clock, &sample) &&
        first_misfit(port))
        notify(&port->notifier,
               "warning: the robot sends more ranges than the scene's %zu; the "
               "others are not fused",
               port->layout.count);
    submit(port, peer, &sample, report.sequence, now);
}

static void on_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now) {
    RobotPort *port = context;
    bool text = port->protocol == PROTOCOL_TEXT;
    if (port->protocol == PROTOCOL_ARDUPILOT) {
        size_t noise = ardupilot_port_take(&port->ardupilot, peer, bytes, size, datagram, now);
        port->drops[PORT_DROP_NOISE] += noise > 0;
        port->understood |= port->ardupilot.heard;
    }
    for (size_t i = 0; port->protocol != PROTOCOL_ARDUPILOT && i < size; i++)
        (text ? take_text : take_native)(port, peer, bytes[i], now);
    if (datagram && text)
        take_text(port, peer, '\n', now);
    if (port->understood || port->bytes_not_understood >= BYTES_BEFORE_DOUBT)
        return;
    port->bytes_not_understood += size;
    if (port->bytes_not_understood >= BYTES_BEFORE_DOUBT)
        notify(&port->notifier,
               "warning: bytes arrive, but none are in the %s protocol; check the "
               "baud rate, or try --protocol %s",
               ROBOT_PROTOCOL_NAMES[port->protocol], ROBOT_PROTOCOL_NAMES[!port->protocol]);
}

static void on_peer(void *context, int peer, bool present, double now) {
    (void)present, (void)now;
    RobotPort *port = context;
    ardupilot_port_forget(&port->ardupilot, peer);
    Peer *changed = &port->peers[peer];
    *changed = (Peer){.visit = (uint16_t)(changed->visit + 1)};
}

Listener robot_port_listener(RobotPort *port) {
    return (Listener){on_data, on_peer, port};
}
