// Our protocols of lines: readings as text, orders to drones, packets as a person is shown them,
// and an instrument's columns. Each gets the same input. A line that ends in "*??" gets the right
// checksum there.
#include "base/memory.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/robot_line.h"
#include "protocols/columns.h"
#include "protocols/drone_words.h"
#include "protocols/lines.h"
#include "protocols/payload.h"
#include "protocols/text_readings.h"

#include <stdio.h>
#include <string.h>

static void mend_checksums(char *text, size_t size) {
    for (size_t at = 0, start = 0; at + 3 <= size; at++) {
        if (text[at] == '\n' || text[at] == '\r' || (text[at] == '$' && at == start))
            start = at + 1;
        if (memcmp(text + at, "*??", 3) == 0) {
            char digits[3];
            snprintf(digits, sizeof digits, "%02X", line_checksum(text + start, at - start));
            memcpy(text + at + 1, digits, 2);
        }
    }
}

static bool check_reply(void *context, int peer, const void *bytes, size_t size) {
    char reply[TEXT_REPLY_SIZE] = "", *rest = reply;
    REQUIRE(peer == 0 && size < sizeof reply);
    memcpy(reply, bytes, size);
    REQUIRE(strcspn(reply, "\n") == size - 1);
    const char *star = strchr(reply, '*');
    REQUIRE(!star || line_read_hex(star + 1) == line_checksum(reply, (size_t)(star - reply)));
    double number = 0;
    REQUIRE(text_to_number(strsep(&rest, ","), &number));
    for (size_t i = 0; i < 3; i++) {
        const char *range = strsep(&rest, ",");
        REQUIRE(rest);
        REQUIRE(strcmp(range, "-") == 0 || (text_to_number(range, &number) && !(number <= 0)));
    }
    REQUIRE(strspn(rest, "rvs-") == 3);
    ++*(uint64_t *)context;
    return true;
}

// Every line is either answered once, or counted as a drop.
static void check_readings(const uint8_t *bytes, size_t size) {
    uint64_t settled = 0, lines = 0;
    RobotLine line;
    robot_line_open(&line, PROTOCOL_TEXT, check_reply, &settled);
    robot_line_feed(&line, bytes, size, 0);
    for (size_t cause = 0; cause < PORT_DROP_CAUSES; cause++)
        settled += robot_port_drops(line.port)[cause];
    LineReader reader = {0};
    for (size_t i = 0; i < size; i++)
        lines += line_reader_take(&reader, bytes[i]) != NULL;
    REQUIRE(settled == lines);
    robot_line_close(&line);
}

static void check_answers(const DroneOrder *order, OrderReading reading) {
    uint8_t answer[DRONE_LINE_SIZE];
    if (reading == ORDER_NONE)
        return;
    REQUIRE(order->verb <= VERB_TELL);
    size_t size = drone_write_verdict(order, reading == ORDER_GOOD, answer);
    REQUIRE(size < sizeof answer && !drone_order_is_packed(answer, size));
    if (reading == ORDER_BAD)
        return;
    REQUIRE(vec_length(order->place) < WORLD_REACH && order->amount >= 0 &&
            order->amount < WORLD_REACH);
    REQUIRE(order->verb != VERB_SURVEY || order->amount > 0);
    REQUIRE(order->verb != VERB_TELL || (order->name[0] && order->rest[0]));
    size = drone_write_report(order, order->place, order->amount, answer);
    REQUIRE(size < sizeof answer && !drone_order_is_packed(answer, size));

    char place[DRONE_PLACE_SIZE], line[DRONE_LINE_SIZE];
    drone_write_place(order->place, place);
    snprintf(line, sizeof line, "goto %s", place);
    DroneOrder again;
    REQUIRE(drone_order_parse(line, &again) == ORDER_GOOD);
    REQUIRE(vec_distance(again.place, order->place) < 0.1);
}

static void check_orders(const uint8_t *bytes, size_t size) {
    DroneOrder order;
    if (size >= DRONE_PACKED_SIZE && drone_order_is_packed(bytes, DRONE_PACKED_SIZE))
        check_answers(&order, drone_order_unpack(bytes, &order));
    char *text = memory_new(size + 1, 1), *rest = memcpy(text, bytes, size);
    while (rest) {
        char *line = string_copy(strsep(&rest, "\n")); // alone, so that reading past it shows
        check_answers(&order, drone_order_parse(line, &order));
        free(line);
    }
    free(text);
}

static void check_payload(const uint8_t *bytes, size_t size) {
    char *text = memory_new(size + 1, 1), *hex = memory_new(2 * size + 1, 1);
    if (payload_as_text(bytes, size, text))
        for (const char *at = text; *at; at++)
            REQUIRE((unsigned char)*at >= ' ' && *at != 0x7f);
    payload_as_hex(bytes, size, hex);
    for (size_t i = 0; i < size; i++)
        REQUIRE(line_read_hex(hex + 2 * i) == bytes[i]);
    free(text);
    free(hex);
}

// A column takes a new value to its own precision, and the others keep theirs.
static void rewrite_column(const TextFrame *line, size_t column, double value) {
    enum { COLUMNS = 4 };
    TextFrame changed;
    text_frame_set(&changed, (const uint8_t *)line->bytes, line->size);
    columns_write(&changed, column, value);
    columns_seal(&changed);
    REQUIRE(strlen(changed.bytes) == changed.size && columns_are_sound(&changed));
    for (size_t i = 0; i < COLUMNS; i++) {
        double before = columns_read(line, i), after = columns_read(&changed, i);
        REQUIRE(after == before || (isnan(after) && isnan(before)) ||
                (i == column && fabs(after - value) <= 0.5));
    }
}

static void take_piece(void *context, const uint8_t *bytes, size_t size, bool is_frame,
                       double now) {
    (void)now;
    const uint8_t **expected = context;
    REQUIRE(memcmp(bytes, *expected, size) == 0);
    *expected += size;
    if (!is_frame)
        return;
    TextFrame line;
    text_frame_set(&line, bytes, size);
    size_t column = size % 3;
    if (columns_are_sound(&line) && !isnan(columns_read(&line, column)))
        rewrite_column(&line, column, (bytes[0] - 50) * 1.2345);
}

static void check_columns(const uint8_t *bytes, size_t size) {
    static Framer framer;
    const uint8_t *expected = bytes;
    framer_start(&framer, &COLUMNS_FRAMING, 0, take_piece, &expected);
    framer_push(&framer, bytes, size / 3, 0);
    framer_push(&framer, bytes + size / 3, size - size / 3, 0);
    framer_flush(&framer, 0);
    REQUIRE(expected == bytes + size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = memory_copy(data, size);
    mend_checksums((char *)bytes, size);
    check_readings(bytes, size);
    check_orders(bytes, size);
    check_payload(bytes, size);
    check_columns(bytes, size);
    free(bytes);
    return 0;
}
