#include "protocols/drone_words.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *const VERB_NAMES[] = {"goto",   "then",   "follow", "hold", "stop",
                                  "report", "survey", "tell",   NULL};

// A first byte from 0x80 to 0xBF starts no text in UTF-8. Its two lowest bits choose the unit.
enum { PACKED_ORDER = 0x80, PACKED_REPORT = 0xA0, PACKED_OK = 0xA4, PACKED_NO = 0xA8 };
static const double UNITS[] = {0.01, 0.1, 1, 10};

#define BLANKS " \t,"

bool drone_order_is_packed(const uint8_t *bytes, size_t size) {
    return size == DRONE_PACKED_SIZE && bytes[0] >= PACKED_ORDER && bytes[0] < PACKED_REPORT;
}

static double signed_at(const uint8_t *bytes) {
    return (int16_t)(bytes[0] | bytes[1] << 8);
}

OrderReading drone_order_unpack(const uint8_t bytes[DRONE_PACKED_SIZE], DroneOrder *order) {
    Verb verb = (Verb)((bytes[0] - PACKED_ORDER) >> 2);
    double unit = UNITS[bytes[0] & 3];
    Vec3 place = {signed_at(bytes + 1), signed_at(bytes + 3), signed_at(bytes + 5)};
    *order = (DroneOrder){verb, true, vec_scale(place, unit),
                          .amount = bytes[7] * (verb <= VERB_THEN ? 0.1 : 10 * unit)};
    return verb == VERB_TELL || (verb == VERB_SURVEY && bytes[7] == 0) ? ORDER_BAD : ORDER_GOOD;
}

// One with a space in it is written in double quotes.
static bool take_word(const char **line, char word[NAME_SIZE]) {
    const char *at = *line + strspn(*line, BLANKS);
    bool quoted = *at == '"';
    size_t length = strcspn(at + quoted, quoted ? "\"" : BLANKS);
    if (length == 0 || length >= NAME_SIZE || (quoted && !at[length + 1]))
        return false;
    snprintf(word, NAME_SIZE, "%.*s", (int)length, at + quoted);
    *line = at + length + (quoted ? 2 : 0);
    return true;
}

static bool take_number(const char **line, double low, double *number) {
    char word[NAME_SIZE];
    const char *after = *line;
    double value = 0;
    if (!take_word(&after, word) || !text_to_number(word, &value) ||
        !(value >= low && value <= WORLD_REACH / 2))
        return false;
    *line = after;
    *number = value;
    return true;
}

static bool take_place(const char **line, Vec3 *place) {
    const double low = -WORLD_REACH / 2;
    return take_number(line, low, &place->x) && take_number(line, low, &place->y) &&
           take_number(line, low, &place->z);
}

OrderReading drone_order_parse(const char *line, DroneOrder *order) {
    const double least = 0.01;
    char word[NAME_SIZE];
    if (!take_word(&line, word))
        return ORDER_NONE;
    for (char *at = word; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    int verb = text_find(word, VERB_NAMES);
    if (verb < 0)
        return ORDER_NONE;
    *order = (DroneOrder){.verb = (Verb)verb};
    bool good = true;
    if (verb == VERB_TELL) {
        good = take_word(&line, order->name);
        order->rest = line + strspn(line, BLANKS);
        return good && order->rest[0] ? ORDER_GOOD : ORDER_BAD;
    }
    if (verb == VERB_GOTO || verb == VERB_THEN || verb == VERB_SURVEY)
        good = take_place(&line, &order->place) &&
               (take_number(&line, least, &order->amount) || verb != VERB_SURVEY);
    else if (verb == VERB_FOLLOW && !take_number(&line, least, &order->amount) &&
             take_word(&line, order->name))
        take_number(&line, least, &order->amount);
    return good && !line[strspn(line, BLANKS)] ? ORDER_GOOD : ORDER_BAD;
}

size_t drone_write_verdict(const DroneOrder *order, bool obeyed, uint8_t answer[DRONE_LINE_SIZE]) {
    if (!order->packed)
        return (size_t)snprintf((char *)answer, DRONE_LINE_SIZE, "%s %s\n", obeyed ? "ok" : "no",
                                VERB_NAMES[order->verb]);
    memset(answer, 0, DRONE_PACKED_SIZE);
    answer[0] = obeyed ? PACKED_OK : PACKED_NO;
    answer[1] = (uint8_t)order->verb;
    return DRONE_PACKED_SIZE;
}

size_t drone_write_place(Vec3 place, char text[DRONE_PLACE_SIZE]) {
    const double numbers[] = {place.x, place.y, place.z};
    size_t length = 0;
    for (size_t i = 0; i < 3; i++) {
        length += text_from_number(numbers[i], 0, fabs(numbers[i]) < 10 ? 2 : 1, text + length);
        text[length++] = ' ';
    }
    text[--length] = '\0';
    return length;
}

size_t drone_write_report(const DroneOrder *order, Vec3 place, double energy,
                          uint8_t answer[DRONE_LINE_SIZE]) {
    int percent = (int)lround(100 * clamp(energy, 0, 1));
    if (!order->packed) {
        char text[DRONE_PLACE_SIZE];
        drone_write_place(place, text);
        return (size_t)snprintf((char *)answer, DRONE_LINE_SIZE, "at %s %d\n", text, percent);
    }
    const double numbers[] = {place.x, place.y, place.z};
    double largest = greater(fabs(place.x), greater(fabs(place.y), fabs(place.z)));
    uint8_t unit = 0;
    while (unit < 3 && largest > INT16_MAX * UNITS[unit])
        unit++;
    answer[0] = PACKED_REPORT | unit;
    for (size_t i = 0; i < 3; i++) {
        uint16_t count = (uint16_t)lround(clamp(numbers[i] / UNITS[unit], INT16_MIN, INT16_MAX));
        answer[1 + 2 * i] = (uint8_t)count;
        answer[2 + 2 * i] = (uint8_t)(count >> 8);
    }
    answer[7] = (uint8_t)percent;
    return DRONE_PACKED_SIZE;
}
