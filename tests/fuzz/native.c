// The native protocol, with a robot's firmware at one end of a cable and the bridge at the other.
// An input is a list of steps, each a letter, a size and that many bytes; see take_step.
#include "bridge/modem/port.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/robot_line.h"
#include "gpfw_robot.h"
#include "protocols/bytes.h"
#include "protocols/native_drive.h"
#include "record/mcap_bytes.h"

#include <stdlib.h>

enum { SENSORS = 5, STEP_SIZE = 256 };

typedef struct {
    RobotLine bridge;
    ModemPort *modem_port;
    gpfw_robot robot;
    gpfw_sensor sensors[SENSORS];
    uint32_t real[SENSORS];
    gpfw_modem modem;
    gpfw_deframer watcher;
    uint32_t clock_ms;
    double now;
    size_t replies, held_size;
    uint8_t held[1024]; // on its way to the robot
} Cable;

static gpfw_frame only_frame(gpfw_deframer *deframer, const uint8_t *wire, size_t size) {
    gpfw_frame frame;
    gpfw_deframer_reset(deframer);
    for (size_t i = 0; i < size; i++)
        REQUIRE(gpfw_deframe(deframer, wire[i], &frame) ==
                (i + 1 < size ? GPFW_INCOMPLETE : GPFW_OK));
    return frame;
}

// What was encoded again has the frame's bytes, from `first` to where the encoder stopped.
static void require_same(const gpfw_frame *frame, const uint8_t *wire, size_t size, size_t first) {
    gpfw_deframer deframer;
    gpfw_frame again = only_frame(&deframer, wire, size);
    REQUIRE(again.type == frame->type && again.sequence == frame->sequence);
    REQUIRE(again.body_size >= first && again.body_size <= frame->body_size);
    REQUIRE(memcmp(again.body + first, frame->body + first, again.body_size - first) == 0);
}

static void check_readings(const gpfw_frame *frame) {
    uint8_t wire[GPFW_MAX_WIRE_BYTES];
    gpfw_report report;
    if (gpfw_decode_report(frame, &report) == GPFW_OK) {
        uint32_t ranges[GPFW_MAX_SENSORS];
        for (uint8_t i = 0; i < GPFW_MAX_SENSORS; i++)
            ranges[i] = gpfw_report_range(frame, i);
        gpfw_pose pose;
        bool placed = gpfw_report_pose(frame, &pose); // whose angles may come back wrapped
        require_same(frame, wire, gpfw_encode_report(&report, placed ? &pose : NULL, ranges, wire),
                     placed ? 25 : 1);
    }
    gpfw_reply reply;
    if (gpfw_decode_reply(frame, &reply) == GPFW_OK) {
        gpfw_reading readings[GPFW_MAX_SENSORS];
        for (uint8_t i = 0, at = 3; i < GPFW_MAX_SENSORS; i++) {
            readings[i] = gpfw_reply_reading(frame, i);
            REQUIRE(readings[i].source <= GPFW_SOURCE_STALE);
            if (reply.sampled & GPFW_SENSOR_BIT(i)) {
                readings[i].source = frame->body[at + 3];
                at += 4;
            }
        }
        require_same(frame, wire, gpfw_encode_reply(&reply, readings, wire), 0);
    }
}

static void check_driving(const gpfw_frame *frame) {
    uint8_t wire[GPFW_MAX_WIRE_BYTES];
    gpfw_drive drive;
    if (gpfw_decode_drive(frame, &drive) == GPFW_OK) {
        int16_t commands[GPFW_MAX_ACTUATORS];
        double shares[GPFW_MAX_ACTUATORS];
        native_read_shares(frame, shares);
        for (uint8_t i = 0; i < GPFW_MAX_ACTUATORS; i++) {
            commands[i] = gpfw_drive_command(frame, i);
            REQUIRE(fabs(shares[i]) <= 1 && (i < drive.count || shares[i] == 0));
        }
        require_same(frame, wire, gpfw_encode_drive(&drive, commands, wire), 0);
    }
    gpfw_motion motion;
    if (gpfw_decode_motion(frame, &motion) == GPFW_OK)
        require_same(frame, wire, gpfw_encode_motion(&motion, wire), 23);
    gpfw_navigation navigation;
    if (gpfw_decode_navigation(frame, &navigation) == GPFW_OK) {
        int32_t values[GPFW_MAX_VALUES];
        for (uint8_t i = 0; i < GPFW_MAX_VALUES; i++)
            values[i] = gpfw_navigation_value(frame, i);
        require_same(frame, wire,
                     gpfw_encode_navigation(frame->sequence, &navigation, values, wire), 0);
    }
}

static void to_robot(Cable *cable, const uint8_t *bytes, size_t size) {
    gpfw_frame frame;
    for (size_t i = 0; i < size; i++) {
        if (gpfw_robot_take(&cable->robot, cable->clock_ms, bytes[i], &frame))
            check_driving(&frame);
        if (gpfw_deframe(&cable->watcher, bytes[i], &frame) == GPFW_OK) {
            check_readings(&frame);
            check_driving(&frame);
        }
    }
    gpfw_modem_receive(&cable->modem, bytes, size);
}

static bool from_bridge(void *context, int peer, const void *bytes, size_t size) {
    Cable *cable = context;
    gpfw_deframer deframer;
    REQUIRE(peer == 0 && size <= GPFW_MAX_WIRE_BYTES);
    cable->replies += only_frame(&deframer, bytes, size).type == GPFW_TYPE_REPLY;
    if (size <= sizeof cable->held - cable->held_size) {
        memcpy(cable->held + cable->held_size, bytes, size);
        cable->held_size += size;
    }
    return true;
}

static void to_both(Cable *cable, const uint8_t *bytes, size_t size) {
    robot_line_feed(&cable->bridge, bytes, size, cable->now);
    to_robot(cable, bytes, size);
}

// With a CRC and a COBS that are not the codec's, and which take frames of any length.
static void send_sealed(Cable *cable, uint8_t plain[STEP_SIZE + 4], size_t size) {
    put_u32(plain + size, mcap_crc(0, plain, size));
    uint8_t wire[2 * STEP_SIZE] = {0, 1};
    size_t code = 1, end = 2;
    for (size_t i = 0; i < size + 4; i++) {
        if (plain[i]) {
            wire[end++] = plain[i];
            wire[code]++;
        }
        if (!plain[i] || wire[code] == 0xff)
            wire[code = end++] = 1;
    }
    gpfw_deframer deframer;
    if (size >= GPFW_HEADER_BYTES)
        REQUIRE(only_frame(&deframer, wire, end + 1).type == plain[1]);
    to_both(cable, wire, end + 1);
}

static void report(Cable *cable, const uint8_t *bytes) {
    uint32_t ranges[SENSORS];
    gpfw_pose pose;
    memcpy(ranges, bytes + 2, sizeof ranges);
    memcpy(&pose, bytes + 2 + sizeof ranges, sizeof pose);
    for (size_t i = 0; i < SENSORS; i++)
        if (bytes[1] & GPFW_SENSOR_BIT(i))
            cable->real[i] = ranges[i];
    uint8_t wire[GPFW_REPORT_BYTES(SENSORS)];
    size_t size = gpfw_robot_report(&cable->robot, cable->clock_ms, bytes[0] & 1 ? &pose : NULL,
                                    bytes[1], ranges, wire);
    robot_line_feed(&cable->bridge, wire, 1, cable->now); // ends any frame that noise has begun
    size_t replies = cable->replies;
    robot_line_feed(&cable->bridge, wire + 1, size - 1, cable->now);
    REQUIRE(cable->replies == replies + 1);
}

// Whatever the robot posts is queued, and a packet of two parts always waits for it.
static void tend_modems(Cable *cable) {
    uint8_t wire[GPFW_MODEM_WIRE_BYTES];
    robot_line_feed(&cable->bridge, wire, gpfw_modem_poll(&cable->modem, cable->clock_ms, wire),
                    cable->now);
    ModemPort *port = cable->modem_port;
    Gpool__Post post = GPOOL__POST__INIT;
    if (port->offer(port, &post, cable->now)) {
        REQUIRE(post.data.len <= GPFW_MODEM_MAX_BYTES);
        port->settle(port, GPFW_POST_QUEUED, cable->now);
    }
    Parcel *parcel = calloc(1, sizeof *parcel + 100);
    REQUIRE(parcel);
    parcel->size = 100;
    port->hand_over(port, parcel, cable->now);
    free(parcel);
    const gpfw_message *message = gpfw_modem_message(&cable->modem);
    if (message) {
        REQUIRE(message->size <= GPFW_MODEM_MAX_BYTES);
        gpfw_message_fix(message, &(gpfw_fix){0});
    }
    gpfw_modem_next(&cable->modem);
}

static void take_step(Cable *cable, uint8_t letter, uint8_t bytes[STEP_SIZE + 4], size_t size) {
    switch (letter) {
    case 'f': // a frame, less its CRC
        send_sealed(cable, bytes, size);
        break;
    case 'r':
        report(cable, bytes);
        break;
    case 'd': // what the bridge has sent is delivered
        to_robot(cable, cable->held, cable->held_size);
        cable->held_size = 0;
        break;
    case 't': // milliseconds pass
        cable->clock_ms += get_u32(bytes);
        cable->now += get_u16(bytes) / 1000.0;
        break;
    case 'p': // the robot posts a packet
        gpfw_modem_send(&cable->modem, bytes[0], bytes, size);
        break;
    case 'm':
        tend_modems(cable);
        break;
    default:
        to_both(cable, bytes, size);
    }
}

static void check_safety(Cable *cable) {
    for (size_t i = 0; i < SENSORS; i++) {
        uint32_t range = gpfw_robot_reading(&cable->robot, cable->clock_ms, (uint8_t)i).range_mm;
        if (gpfw_is_hit(cable->real[i]))
            REQUIRE(gpfw_is_hit(range) && range <= cable->real[i]);
        else if (cable->real[i] != GPFW_RANGE_CLEAR)
            REQUIRE(range != GPFW_RANGE_CLEAR);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Cable cable = {0};
    ModemLedger ledger = {0};
    robot_line_open(&cable.bridge, PROTOCOL_NATIVE, from_bridge, &cable);
    cable.modem_port = native_port_new(robot_port_wire(cable.bridge.port), &ledger);
    robot_port_pass_modem(cable.bridge.port, native_port_take, cable.modem_port);
    gpfw_robot_init(&cable.robot, cable.sensors, SENSORS);
    gpfw_modem_init(&cable.modem);
    for (size_t at = 0, length; at + 2 <= size; at += 2 + length) {
        uint8_t bytes[STEP_SIZE + 4] = {0};
        length = data[at + 1] < size - at - 2 ? data[at + 1] : size - at - 2;
        memcpy(bytes, data + at + 2, length);
        take_step(&cable, data[at], bytes, length);
        check_safety(&cable);
    }
    robot_line_close(&cable.bridge);
    free(cable.modem_port);
    return 0;
}
