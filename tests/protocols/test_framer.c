#include "base/memory.h"
#include "base/random.h"
#include "protocols/dvl.h"
#include "protocols/mavlink.h"
#include "protocols/nmea.h"
#include "protocols/ping.h"
#include "support/suite.h"

static Framer framer;
static uint8_t taken[1 << 17];
static size_t taken_size;

// Frames also go to the text readers, which must bear whatever passes for one.
static void take(void *context, const uint8_t *bytes, size_t size, bool is_frame, double now) {
    (void)context, (void)now;
    memcpy(taken + taken_size, bytes, size);
    taken_size += size;
    if (!is_frame)
        return;
    TextFrame text;
    DvlRanges ranges;
    text_frame_set(&text, bytes, size);
    if (framer.framing == &NMEA_FRAMING)
        nmea_write_depth(&text, 2);
    if (framer.framing == &DVL_FRAMING && !dvl_read_pose(&text, &(PoseReport){0}) &&
        dvl_read_ranges(&text, &ranges)) {
        ranges.altitude = ranges.beams[0] = 2;
        dvl_write_ranges(&text, &ranges);
    }
}

#define PUSH(text, now) framer_push(&framer, (const uint8_t *)(text), sizeof(text) - 1, now)

TEST(a_false_header_holds_bytes_for_its_wire_time_and_at_most_20_ms) {
    const double byte = 10.0 / 9600;
    framer_start(&framer, &PING_FRAMING, byte, take, NULL);
    PUSH("xBR\x5a\0", 1); // claims 100 bytes
    PUSH("BR\0\0\xbb\4\0\0\x53\1", 1.05);
    double due = framer_expire(&framer, 1 + 100 * byte);
    ck_assert(taken_size == 1 && due <= 1 + 100 * byte + 0.020);
    ck_assert_double_infinite(framer_expire(&framer, due));
    ck_assert(taken_size == 15 && framer.frames == 1 && framer.time_outs == 1);
}

TEST(false_headers_in_a_row_do_not_add_their_waits) {
    framer_start(&framer, &MAVLINK_FRAMING, 0, take, NULL);
    PUSH("\xfe\xfe\xfe\xfe\xfe\xfe", 1);
    framer_expire(&framer, 1 + 262 * 10.0 / 115200 + 0.020);
    ck_assert_uint_eq(taken_size, 6);
}

TEST(a_full_ping_that_trickles_through_a_network_is_waited_for) {
    uint8_t frame[1224], payload[1214] = "BRBR";
    ping_encode((PingMessage){2300, payload, sizeof payload}, 2, frame);
    framer_start(&framer, &PING_FRAMING, 0, take, NULL);
    for (size_t at = 0; at < sizeof frame; at += 8) {
        framer_expire(&framer, (double)at * 10 / 115200);
        framer_push(&framer, frame + at, 8, (double)at * 10 / 115200);
    }
    ck_assert(framer.frames == 1 && framer.time_outs == 0);
}

TEST(nothing_is_lost_from_a_jumble_of_half_frames) {
    const Framing *framings[] = {&PING_FRAMING, &MAVLINK_FRAMING, &NMEA_FRAMING, &DVL_FRAMING};
    const char *words[] = {"{",
                           "}",
                           "[",
                           "]",
                           "\"",
                           "\\",
                           ",",
                           ":",
                           "\"altitude\"",
                           "\"transducers\":[{\"id\":0",
                           "\"distance\":",
                           "007",
                           "-1",
                           "$SDDBT,",
                           "wrz,",
                           "wru,0",
                           "*",
                           "\n",
                           "BR",
                           "\xfd",
                           "\1"};
    static uint8_t sent[sizeof taken];
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(framings); i++) {
        framer_start(&framer, framings[i], 0, take, NULL);
        size_t size = taken_size = 0;
        while (size < sizeof sent - 64) {
            const char *word = words[random_bits(&random) % COUNT_OF(words)];
            size_t length = (size_t)(stpcpy((char *)sent + size, word) - (char *)sent) - size;
            framer_push(&framer, sent + size, length, (double)size * 1e-4);
            size += length;
            framer_expire(&framer, (double)size * 1e-4);
        }
        framer_flush(&framer, 100);
        ck_assert(taken_size == size && memcmp(taken, sent, size) == 0);
    }
}
