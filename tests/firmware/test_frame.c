#include "firmware/frames.h"
#include "support/suite.h"

static gpfw_deframer deframer;
static gpfw_frame frame;
static int counts[GPFW_STATUS_COUNT];

static void feed(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        counts[gpfw_deframe(&deframer, ((const uint8_t *)bytes)[i], &frame)]++;
}

static Wire numbered_frame(uint16_t sequence) {
    Wire wire;
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire.bytes, 9, sequence);
    for (uint32_t i = 0; i < 10; i++)
        gpfw_framer_put(&framer, i * 100, 3);
    wire.size = gpfw_framer_end(&framer);
    return wire;
}

TEST(a_boot_message_costs_no_frame) {
    const char boot[] = "ets Jun  8 2016 00:22:57\r\nrst:0x1 (POWERON_RESET)\r\n";
    Wire wire = numbered_frame(5);
    feed(boot, strlen(boot));
    feed(wire.bytes, wire.size);
    ck_assert_int_eq(counts[GPFW_OK], 1);
    ck_assert_int_eq(counts[GPFW_BAD_FRAMING] + counts[GPFW_BAD_CRC], 1);
}

TEST(an_idle_line_is_no_failure) {
    feed("\0\0\0", 3);
    ck_assert_int_eq(counts[GPFW_INCOMPLETE], 3);
}

TEST(damage_is_told_from_a_cut) {
    Wire wire = numbered_frame(0x0101);
    feed(wire.bytes, 4);
    wire.bytes[4] = 2;
    feed(wire.bytes, wire.size);
    ck_assert_int_eq(counts[GPFW_BAD_FRAMING], 1);
    ck_assert_int_eq(counts[GPFW_BAD_CRC], 1);
}

TEST(half_a_frame_costs_only_itself) {
    Wire cut = numbered_frame(1), whole = numbered_frame(2);
    for (size_t size = 0; size + 1 < cut.size; size++) {
        counts[GPFW_OK] = 0;
        feed(cut.bytes, size);
        feed(whole.bytes, whole.size);
        feed(cut.bytes + size + 2, cut.size - size - 2);
        ck_assert_int_eq(counts[GPFW_OK], 1);
        ck_assert_uint_eq(frame.sequence, 2);
    }
}

TEST(any_flipped_bit_costs_its_frame_and_not_the_next) {
    Wire next = numbered_frame(2);
    for (size_t bit = 0; bit < 8 * next.size; bit++) {
        Wire damaged = numbered_frame(1);
        damaged.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        counts[GPFW_OK] = 0;
        feed(damaged.bytes, damaged.size);
        feed(next.bytes, next.size);
        ck_assert_int_eq(counts[GPFW_OK], 1);
        ck_assert_uint_eq(frame.sequence, 2);
    }
}

TEST(noise_between_frames_costs_none_and_makes_none) {
    Random random = {4};
    for (uint16_t sequence = 1; sequence <= 2000; sequence++) {
        for (uint32_t left = random_below(&random, 700); left > 0; left--)
            feed(&(uint8_t){(uint8_t)random_bits(&random)}, 1);
        Wire wire = numbered_frame(sequence);
        feed(wire.bytes, wire.size);
        ck_assert(counts[GPFW_OK] == sequence && frame.sequence == sequence);
    }
}

TEST(a_long_frame_of_a_later_version_is_known_as_one) {
    // Version 2, then 300 bytes of 'U' across a full COBS block. The CRC is from zlib.crc32.
    feed("\x00\xff\x02\x01\x01\x01", 6);
    for (int i = 0; i < 300; i++) {
        if (i == 250)
            feed(&(uint8_t){55}, 1);
        feed("U", 1);
    }
    feed("\x4c\x53\x7c\x54\x00", 5);
    ck_assert_int_eq(counts[GPFW_OK], 1);
    ck_assert_uint_eq(frame.body_size, GPFW_MAX_BODY_BYTES + 1);
    ck_assert_int_eq(gpfw_decode_report(&frame, &(gpfw_report){0}), GPFW_UNKNOWN_VERSION);
}
