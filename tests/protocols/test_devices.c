// The frames here were packed by the makers' own libraries, or recorded from their devices.
#include "base/memory.h"
#include "protocols/dvl.h"
#include "protocols/mavlink_messages.h"
#include "protocols/nmea.h"
#include "protocols/ping.h"
#include "protocols/tlog.h"
#include "support/suite.h"

#include <stdlib.h>

static uint8_t bytes[512];
static size_t size;

static const uint8_t *from_hex(const char *hex) {
    char *end = NULL;
    for (size = 0; *hex; hex = end)
        bytes[size++] = (uint8_t)strtoul(hex, &end, 16);
    return bytes;
}

// It is a frame, and none with its checksum's last byte changed.
static void check_frame(const Framing *framing, size_t checksum_end) {
    ck_assert_int_eq(framing->scan(bytes, size).kind, SCAN_FRAME);
    ck_assert_uint_eq(framing->scan(bytes, size).size, size);
    for (size_t part = 1; part < size; part++)
        ck_assert_int_eq(framing->scan(bytes, part).kind, SCAN_PARTIAL);
    bytes[checksum_end - 1] ^= 1;
    ck_assert_int_eq(framing->scan(bytes, size).kind, SCAN_OTHER);
    bytes[checksum_end - 1] ^= 1;
}

static PingMessage ping(const char *hex) {
    from_hex(hex);
    check_frame(&PING_FRAMING, size);
    return ping_message(bytes);
}

static void check_ping(const char *hex, uint16_t id, const char *payload, size_t payload_size) {
    PingMessage message = ping(hex);
    ck_assert_uint_eq(message.id, id);
    ck_assert_uint_eq(message.size, payload_size);
    ck_assert_mem_eq(message.payload, payload, payload_size);
}

TEST(ping_requests_and_commands) {
    ck_assert_uint_eq(ping_requested(ping("42 52 02 00 06 00 00 00 05 00 a1 00")), 5);
    ck_assert_uint_eq(ping_requested(ping("42 52 02 00 06 00 00 00 04 00 a0 00")), 4);
    ck_assert_uint_eq(ping_requested(ping("42 52 00 00 bb 04 00 00 53 01")), 1211);
    ck_assert(!ping1d_read(bytes, &(Ping1dReading){0}));
    check_ping("42 52 04 00 05 00 01 00 01 00 00 00 9f 00", 5, "\1\0\0\0", 4);
    check_ping("42 52 06 00 04 00 02 00 02 01 03 03 08 00 b1 00", 4, "\2\1\3\3\x08\0", 6);
    check_ping("42 52 02 00 ec 03 00 01 32 00 b8 01", 1004, "\x32\0", 2);
    check_ping("42 52 02 00 78 05 00 01 bb 04 d3 01", 1400, "\xbb\4", 2);
    check_ping("42 52 00 00 57 0b 00 00 f6 00", 2903, "", 0);
    check_ping("42 52 02 00 01 00 02 00 57 0b fb 00", 1, "\x57\x0b", 2);
    uint8_t made[32];
    ck_assert_uint_eq(ping_encode(ping_message(bytes), 2, made), size);
    ck_assert_mem_eq(made, bytes, size);
    PingMessage message =
        ping("42 52 0e 00 29 0a 00 00 01 00 c8 00 0b 00 58 00 ee 02 b0 04 01 00 a6 03");
    ck_assert(message.id == 2601 && get_u16(message.payload + 2) == 200 &&
              get_u16(message.payload + 10) == 1200);
    message = ping("42 52 10 00 2a 0a 00 00 01 00 0b 00 58 00 ee 02 b0 04 00 00 8f 01 01 00 71 03");
    ck_assert(message.id == 2602 && get_u16(message.payload + 12) == 399 &&
              message.payload[14] == 1);
}

TEST(ping1d_distances) {
    const char *frames[] = {"42 52 05 00 bb 04 01 00 c4 09 00 00 64 8a 02",
                            ("42 52 18 00 bc 04 01 00 c4 09 00 00 64 00 32 00 07 00 00 00 00 00 00 "
                             "00 88 13 00 00 02 00 00 00 74 03"),
                            ("42 52 1e 00 14 05 01 00 c4 09 00 00 64 00 32 00 07 00 00 00 00 00 00 "
                             "00 88 13 00 00 02 00 00 00 04 00 ff 0a c8 05 ad 04")};
    Ping1dReading reading;
    for (size_t i = 0; i < 3; i++) {
        ping(frames[i]);
        ck_assert(ping1d_read(bytes, &reading) && reading.distance == 2.5 &&
                  reading.confidence == 100);
        ck_assert(i == 0 || (reading.pulse == 50e-6 && reading.number == 7 &&
                             reading.scan_start == 0 && reading.scan_length == 5));
    }
    ck_assert_uint_eq(reading.count, 4);
    ck_assert_mem_eq(bytes + reading.first, "\xff\x0a\xc8\5", 4);
    bytes[32] = 5; // more samples than it holds
    ck_assert(!ping1d_read(bytes, &reading));
}

TEST(ping360_pings) {
    const char *frames[] = {
        "42 52 12 00 fc 08 02 00 01 00 c8 00 0b 00 58 00 ee 02 04 00 04 00 ff 0a c8 05 a6 05",
        ("42 52 18 00 fd 08 02 00 01 00 c8 00 0b 00 58 00 ee 02 00 00 8f 01 01 00 04 00 04 00 ff "
         "0a c8 05 3e 06")};
    for (size_t i = 0; i < 2; i++) {
        Ping360Reading reading;
        ping(frames[i]);
        ck_assert(ping360_read(bytes, &reading) && reading.angle == 200 && reading.bearing == 0);
        ck_assert(reading.gain == 0 && reading.pulse == 11e-6 && reading.count == 4);
        ASSERT_NEAR(reading.period, 2.2e-6, 1e-12);
        ck_assert_mem_eq(bytes + reading.first, "\xff\x0a\xc8\5", 4);
    }
}

static MavlinkMessage mav(const char *hex) {
    MavlinkMessage message;
    mavlink_decode(from_hex(hex), &message);
    check_frame(&MAVLINK_FRAMING, size - (message.is_signed ? 13 : 0));
    return message;
}

static void check_encodes(MavlinkMessage message) {
    uint8_t made[MAVLINK_LARGEST_FRAME];
    ck_assert_uint_eq(mavlink_encode(&message, made), size);
    ck_assert_mem_eq(made, bytes, size);
}

TEST(mavlink_heartbeats) {
    const char *frames[] = {"fe 09 00 01 01 00 13 00 00 00 0c 03 51 04 03 e4 42",
                            "fd 09 00 00 00 01 01 00 00 00 13 00 00 00 0c 03 51 04 03 7e 81",
                            ("fd 09 01 00 00 01 01 00 00 00 13 00 00 00 0c 03 51 04 03 99 79 00 01 "
                             "00 00 00 00 00 95 87 60 ca 19 7c")};
    for (size_t i = 0; i < 3; i++) {
        MavlinkMessage message = mav(frames[i]);
        uint8_t system = 0;
        ck_assert(message.id == 0 && mavlink_from_vehicle(&message, &system) && system == 1);
        ck_assert(get_u32(message.payload) == 19 && message.payload[6] == 81 &&
                  message.payload[7] == 4);
        ck_assert(message.version_1 == (i == 0) && message.is_signed == (i == 2));
        if (!message.is_signed)
            check_encodes(message);
    }
}

TEST(mavlink_poses_and_requests) {
    PoseReport pose;
    MavlinkMessage message =
        mav("fd 10 00 00 00 01 01 1e 00 00 e8 03 00 00 00 00 00 00 00 00 00 00 00 00 c0 3f 16 d8");
    ck_assert(mavlink_read_pose(&message, &pose) && pose.stamp == 1 && !pose.has_position);
    ASSERT_NEAR(quat_to_rpy(pose.pose.attitude).z, 1.5, 1e-9);
    message =
        mav("fd 10 00 00 00 01 01 20 00 00 e8 03 00 00 00 00 80 3f 00 00 00 40 00 00 00 3f 5c 5b");
    ck_assert(mavlink_read_pose(&message, &pose) && pose.stamp == 1 && !pose.has_attitude);
    ck_assert_double_eq(vec_distance(pose.pose.position, (Vec3){1, 2, 0.5}), 0);
    mav("fd 20 00 00 00 01 bf 4c 00 00 00 00 00 42 00 50 43 47 00 00 00 00 00 00 00 00 00 00 00 00 "
        "00 00 00 00 00 00 00 00 ff 01 01 01 c0 1a");
    message = mavlink_ask_for(1, 32, 0.05);
    message.system = 1;
    message.component = 191;
    check_encodes(message);
    message = mav("fd 0c 00 00 00 01 bf 6f 00 00 00 00 00 00 00 00 00 00 00 ca 9a 3b 61 de");
    ck_assert(message.id == 111 && get_u32(message.payload + 8) == 1000000000);
    message = mav("fd 04 00 00 00 01 01 ad 00 00 00 00 20 40 7a 26");
    ck_assert(message.id == 173 && get_f32(message.payload) == 2.5);
}

TEST(mavlink_distances) {
    DistanceSensor sensor;
    MavlinkMessage message =
        mav("fd 0b 00 00 00 01 c2 84 00 00 e8 03 00 00 14 00 88 13 fa 00 01 26 81");
    ck_assert(distance_sensor_read(&message, &sensor) && sensor.orientation == 0 &&
              sensor.quality == 0);
    ck_assert(sensor.distance == 2.5 && sensor.min == 0.2 && sensor.max == 50);
    message = mav("fd 27 00 00 00 01 c2 84 00 00 e8 03 00 00 14 00 88 13 fa 00 01 01 19 ff 00 00 "
                  "00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 64 d7 a2");
    ck_assert(distance_sensor_read(&message, &sensor) && sensor.distance == 2.5);
    ck_assert(sensor.id == 1 && sensor.orientation == 25 && sensor.quality == 100);
    check_encodes(message);
}

TEST(a_tlog_steps_over_a_frame_that_was_cut_after_its_crc) {
    from_hex(
        "00 05 f9 a0 0d 5a ea b0 fd 16 00 00 f5 01 c2 84 00 00 23 44 03 00 14 00 88 13 c7 0f 01 01 "
        "19 ff b8 1e 05 3f b8 1e 05 3f b3 2f "
        "00 05 f9 a0 0d 5a ea b8 fd 09 00 00 b8 01 01 00 00 00 13 00 00 00 0c 03 51 05 03 fa 45");
    MavlinkMessage message;
    DistanceSensor sensor;
    mavlink_decode(bytes + 8, &message);
    ck_assert(distance_sensor_read(&message, &sensor) && sensor.distance == 40.39 &&
              sensor.quality == 0);
    Tlog log;
    ck_assert(tlog_open(&log, scratch_file("a.tlog", bytes, size), &(Error){0}));
    ck_assert(tlog_next(&log, &message) && message.id == MAVLINK_HEARTBEAT);
    ck_assert(log.first_time == 1681840697699000 && log.bad_frames == 1 &&
              !tlog_next(&log, &message));
    tlog_close(&log);
}

TEST(a_damaged_stamp_in_a_tlog_costs_only_its_own_time) {
    enum { RECORD = 29, DAY = 86400 };
    // The first and the fourth are damaged; the pause before the sixth is real.
    const double stamps[] = {DAY, 0, 1, DAY, 2, 600, 601}, times[] = {0, 0, 1, 1, 2, 600, 601};
    from_hex("fd 09 00 00 b8 01 01 00 00 00 13 00 00 00 0c 03 51 05 03 fa 45");
    uint8_t file[COUNT_OF(stamps)][RECORD];
    for (size_t i = 0; i < COUNT_OF(stamps); i++) {
        uint64_t stamp = 1681840697000000 + (uint64_t)(stamps[i] * 1e6);
        for (size_t byte = 0; byte < 8; byte++)
            file[i][byte] = (uint8_t)(stamp >> (56 - 8 * byte));
        memcpy(file[i] + 8, bytes, RECORD - 8);
    }
    Tlog log;
    ck_assert(tlog_open(&log, scratch_file("a.tlog", file, sizeof file), &(Error){0}));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        ck_assert(tlog_next(&log, &(MavlinkMessage){0}));
        ck_assert_double_eq(log.time, times[i]);
    }
    tlog_close(&log);
}

static TextFrame *line(const Framing *framing, const char *text) {
    static TextFrame frame;
    size = strlen(text);
    memcpy(bytes, text, size + 1);
    if (text[0] != '{')
        check_frame(framing, size);
    ck_assert_uint_eq(framing->scan(bytes, size).size, size);
    text_frame_set(&frame, bytes, size);
    return &frame;
}

TEST(nmea_depths) {
    double depth = 0;
    ck_assert(nmea_read_depth(line(&NMEA_FRAMING, "$SDDBT,8.2,f,2.50,M,1.4,F*3E"), &depth) ==
                  NMEA_DBT &&
              depth == 2.5);
    ck_assert(nmea_read_depth(line(&NMEA_FRAMING, "$SDDPT,2.50,0.00,100*4D"), &depth) == NMEA_DPT &&
              depth == 2.5);
    ck_assert(nmea_read_depth(line(&NMEA_FRAMING, "$SDDBT,,f,,M,,F*28"), &depth) == NMEA_DBT &&
              isnan(depth));
    ck_assert(nmea_read_depth(line(&NMEA_FRAMING, "$SDMTW,18.5,C*08"), &depth) == NMEA_OTHER &&
              depth == 18.5);
    TextFrame *padded = line(&NMEA_FRAMING, "$IIDBT,034.25,f,010.44,M,005.64,F*27");
    ck_assert(nmea_read_depth(padded, &depth) == NMEA_DBT && depth == 10.44);
    nmea_write_depth(padded, NAN);
    ck_assert_str_eq(padded->bytes, "$IIDBT,,f,,M,,F*3F");
}

TEST(dvl_reports) {
    DvlRanges ranges;
    ck_assert(dvl_read_ranges(
        line(&DVL_FRAMING, "wrz,0.250,-0.010,0.000,y,1.50,0.002,4e-06;0;0;0;4e-06;0;0;0;1e-06,"
                           "1700000000000000,1700000000080000,100.00,0*ee"),
        &ranges));
    ck_assert_double_eq(ranges.altitude, 1.5);
    ck_assert(dvl_read_ranges(line(&DVL_FRAMING, "wrx,100.00,0.250,-0.010,0.000,0.002,1.50,y,0*21"),
                              &ranges));
    ck_assert_double_eq(ranges.altitude, 1.5);
    ck_assert(dvl_read_ranges(line(&DVL_FRAMING, "wru,0,0.068,1.62,-40,-95*f9"), &ranges) &&
              ranges.beams[0] == 1.62);
    ck_assert(dvl_read_ranges(line(&DVL_FRAMING, "wru,3,0.000,-1.00,-80,-95*3f"), &ranges));
    ck_assert(ranges.beam_fields[3].at && isnan(ranges.beams[3]));
    const char *poses[] = {
        "wrp,1700000000.000,1.00,2.00,0.50,0.1,0.0,0.0,90.0,0*bf",
        ("{\"ts\":1700000000.0,\"x\":1.0,\"y\":2.0,\"z\":0.5,\"std\":0.1,\"roll\":0,\"pitch\":0,"
         "\"yaw\":90.0,\"type\":\"position_local\",\"status\":0,\"format\":\"json_v3.3\"}")};
    for (size_t i = 0; i < 2; i++) {
        PoseReport pose;
        ck_assert(dvl_read_pose(line(&DVL_FRAMING, poses[i]), &pose) && pose.stamp == 17e8);
        ck_assert_double_eq(vec_distance(pose.pose.position, (Vec3){1, 2, 0.5}), 0);
        ASSERT_NEAR(quat_to_rpy(pose.pose.attitude).z, PI / 2, 1e-9);
    }
}
