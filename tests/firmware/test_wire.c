#include "firmware/frames.h"
#include "support/suite.h"

#include <stdlib.h>

// Made in Python from the layout in docs/firmware.md, with struct.pack and zlib.crc32.
static const char REPORT[] = "000a01013412010580d430010560f0ffff01010103ee02010101079cff5c3d7805"
                             "01010108ffffffadd954a400";
static const char REPLY[] = "000a010234120105808403020101010502ffffff05409f50da00";
static const char REFUSAL[] = "000401ff0706014ffe0f5700";
static const char VERSION_2_REPORT[] = "00040201070101010101010105da0e48b800";
static const char VERSION_2_REFUSAL[] = "000402ff0707010978767ecb00";

static void assert_bytes(const Wire *wire, const char *hex) {
    Wire expected = wire_from_hex(hex);
    ck_assert_uint_eq(wire->size, expected.size);
    ck_assert_mem_eq(wire->bytes, expected.bytes, expected.size);
}

static gpfw_frame frame_from_hex(const char *hex) {
    Wire wire = wire_from_hex(hex);
    return frame_of(&wire);
}

TEST(a_report_has_the_documented_bytes) {
    gpfw_report report = {.sequence = 0x1234, .sampled = 0x8005, .clock_ms = 12500};
    gpfw_pose pose = {{-4000, 0, 750}, {0, -100, 15708}};
    uint32_t ranges[16] = {1400, 77, GPFW_RANGE_INVALID, [15] = GPFW_RANGE_CLEAR};
    Wire wire;
    wire.size = gpfw_encode_report(&report, &pose, ranges, wire.bytes);
    assert_bytes(&wire, REPORT);
}

TEST(a_reply_has_the_documented_bytes) {
    gpfw_reply reply = {.sequence = 0x1234, .sampled = 0x8005, .flags = GPFW_FLAG_CONTACT};
    gpfw_reading readings[16] = {[0] = {900, GPFW_SOURCE_VIRTUAL},
                                 [2] = {GPFW_RANGE_INVALID, GPFW_SOURCE_STALE},
                                 [15] = {GPFW_RANGE_CLEAR, GPFW_SOURCE_REAL}};
    Wire wire;
    wire.size = gpfw_encode_reply(&reply, readings, wire.bytes);
    assert_bytes(&wire, REPLY);
}

TEST(a_refusal_has_the_documented_bytes) {
    Wire wire;
    wire.size = gpfw_encode_refusal(7, GPFW_REFUSED_VERSION, wire.bytes);
    assert_bytes(&wire, REFUSAL);
}

TEST(a_pose_and_eight_ranges_fit_64_bytes_each_way) {
    uint32_t ranges[8] = {0};
    gpfw_reading readings[8] = {{0}};
    uint8_t wire[64];
    size_t out = gpfw_encode_report(&(gpfw_report){.sampled = 0xFF}, &(gpfw_pose){0}, ranges, wire);
    size_t back = gpfw_encode_reply(&(gpfw_reply){.sampled = 0xFF}, readings, wire);
    ck_assert_uint_eq(out, 60);
    ck_assert_uint_eq(back, 46);
    ck_assert_uint_eq(out, GPFW_REPORT_BYTES(8));
    ck_assert_uint_eq(back, GPFW_REPLY_BYTES(8));
    ck_assert_uint_eq(GPFW_MAX_WIRE_BYTES, GPFW_REPORT_BYTES(GPFW_MAX_SENSORS));
}

static uint16_t random_mask(Random *random) {
    return random_below(random, 8) ? (uint16_t)random_bits(random) : 0xFFFF;
}

TEST(any_report_survives_the_wire) {
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        gpfw_report sent = {(uint16_t)random_bits(&random), random_mask(&random),
                            (uint32_t)random_bits(&random)};
        gpfw_pose pose, pose_read;
        for (int axis = 0; axis < 3; axis++) {
            pose.position_mm[axis] = round == 1 ? INT32_MIN : (int32_t)random_bits(&random);
            pose.rpy[axis] = (int32_t)random_below(&random, 62833) - 31416;
        }
        uint32_t ranges[16];
        for (int i = 0; i < 16; i++)
            ranges[i] = random_range(&random, GPFW_RANGE_CLEAR - 1);
        Wire wire;
        wire.size = gpfw_encode_report(&sent, round % 2 ? &pose : NULL, ranges, wire.bytes);

        gpfw_frame frame = frame_of(&wire);
        gpfw_report read;
        ck_assert_int_eq(gpfw_decode_report(&frame, &read), GPFW_OK);
        ck_assert_mem_eq(&read, &sent, sizeof sent);
        ck_assert_int_eq(gpfw_report_pose(&frame, &pose_read), round % 2);
        if (round % 2)
            ck_assert_mem_eq(&pose_read, &pose, sizeof pose);
        for (uint8_t i = 0; i <= 16; i++)
            ck_assert_uint_eq(gpfw_report_range(&frame, i),
                              i < 16 && sent.sampled >> i & 1 ? ranges[i] : 0);
    }
}

TEST(any_reply_survives_the_wire) {
    Random random = {2};
    for (int round = 0; round < 2000; round++) {
        gpfw_reply sent = {(uint16_t)random_bits(&random), random_mask(&random), (uint8_t)round};
        gpfw_reading readings[16];
        for (int i = 0; i < 16; i++)
            readings[i] = (gpfw_reading){random_range(&random, GPFW_RANGE_CLEAR - 1),
                                         (gpfw_source)random_below(&random, 3)};
        Wire wire;
        wire.size = gpfw_encode_reply(&sent, readings, wire.bytes);

        gpfw_frame frame = frame_of(&wire);
        gpfw_reply read;
        ck_assert_int_eq(gpfw_decode_reply(&frame, &read), GPFW_OK);
        ck_assert(read.sequence == sent.sequence && read.sampled == sent.sampled);
        ck_assert_uint_eq(read.flags, sent.flags);
        for (uint8_t i = 0; i < 16; i++) {
            gpfw_reading absent = {GPFW_RANGE_INVALID, GPFW_SOURCE_STALE};
            gpfw_reading expected = sent.sampled >> i & 1 ? readings[i] : absent;
            gpfw_reading actual = gpfw_reply_reading(&frame, i);
            ck_assert(actual.range_mm == expected.range_mm && actual.source == expected.source);
        }
    }
}

TEST(angles_wrap_however_many_turns_they_count) {
    const int32_t edges[] = {INT32_MIN, INT32_MAX, 31417, -31417, 62832, -62832, 47124};
    Random random = {3};
    for (size_t round = 0; round < 2000; round++) {
        int32_t yaw = round < 7 ? edges[round] : (int32_t)random_bits(&random);
        gpfw_pose pose = {.rpy = {0, 0, yaw}};
        Wire wire;
        wire.size = gpfw_encode_report(&(gpfw_report){0}, &pose, NULL, wire.bytes);
        gpfw_frame frame = frame_of(&wire);
        ck_assert(gpfw_report_pose(&frame, &pose));
        ck_assert_int_le(abs(pose.rpy[2]), 31416);
        ASSERT_NEAR(remainder(((double)yaw - pose.rpy[2]) * 1e-4, 2 * M_PI), 0, 1.5e-4);
    }
}

TEST(a_range_that_does_not_fit_is_invalid_not_clear) {
    uint32_t ranges[] = {(uint32_t)-1, 0x1000001};
    Wire wire;
    wire.size = gpfw_encode_report(&(gpfw_report){.sampled = 3}, NULL, ranges, wire.bytes);
    gpfw_frame frame = frame_of(&wire);
    ck_assert_uint_eq(gpfw_report_range(&frame, 0), GPFW_RANGE_INVALID);
    ck_assert_uint_eq(gpfw_report_range(&frame, 1), GPFW_RANGE_INVALID);
}

TEST(an_unknown_source_is_stale) {
    gpfw_reading reading = {500, (gpfw_source)3};
    Wire wire;
    wire.size = gpfw_encode_reply(&(gpfw_reply){.sampled = 1}, &reading, wire.bytes);
    gpfw_frame frame = frame_of(&wire);
    ck_assert_int_eq(gpfw_reply_reading(&frame, 0).source, GPFW_SOURCE_STALE);
}

TEST(another_version_is_named_and_its_refusal_is_still_read) {
    gpfw_frame frame = frame_from_hex(VERSION_2_REPORT);
    ck_assert_int_eq(gpfw_decode_report(&frame, &(gpfw_report){0}), GPFW_UNKNOWN_VERSION);
    ck_assert_uint_eq(frame.sequence, 7);

    gpfw_refusal refusal;
    frame = frame_from_hex(VERSION_2_REFUSAL);
    ck_assert_int_eq(gpfw_decode_refusal(&frame, &refusal), GPFW_OK);
    ck_assert(refusal.version == 2 && refusal.sequence == 7);
    ck_assert_int_eq(refusal.reason, GPFW_REFUSED_VERSION);
}

TEST(each_decoder_reads_only_its_own_type) {
    gpfw_frame frame = frame_from_hex(REPLY);
    ck_assert_int_eq(gpfw_decode_report(&frame, &(gpfw_report){0}), GPFW_UNKNOWN_TYPE);
    frame = frame_from_hex(REPORT);
    ck_assert_int_eq(gpfw_decode_reply(&frame, &(gpfw_reply){0}), GPFW_UNKNOWN_TYPE);
    ck_assert_int_eq(gpfw_decode_refusal(&frame, &(gpfw_refusal){0}), GPFW_UNKNOWN_TYPE);
}

TEST(a_body_of_any_other_length_is_refused) {
    for (uint8_t size = 0; size <= GPFW_MAX_BODY_BYTES + 1; size++) {
        gpfw_frame frame = frame_from_hex(REPORT);
        frame.body_size = size;
        ck_assert_int_eq(gpfw_decode_report(&frame, &(gpfw_report){0}),
                         size == 34 ? GPFW_OK : GPFW_BAD_LENGTH);
        frame = frame_from_hex(REPLY);
        frame.body_size = size;
        ck_assert_int_eq(gpfw_decode_reply(&frame, &(gpfw_reply){0}),
                         size == 15 ? GPFW_OK : GPFW_BAD_LENGTH);
        frame = frame_from_hex(REFUSAL);
        frame.body_size = size;
        ck_assert_int_eq(gpfw_decode_refusal(&frame, &(gpfw_refusal){0}),
                         size > 0 ? GPFW_OK : GPFW_BAD_LENGTH);
    }
}
