#include "protocols/sentence.h"

#include "base/text.h"
#include "protocols/lines.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_LONGEST = 82, LONGEST_SENTENCE = 512 };

void text_frame_set(TextFrame *text, const uint8_t *bytes, size_t size) {
    memcpy(text->bytes, bytes, size);
    text->bytes[text->size = size] = '\0';
}

void text_frame_add(TextFrame *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->size, LARGEST_FRAME - text->size, format, arguments);
    va_end(arguments);
    text->size += strlen(text->bytes + text->size);
}

bool field_is(const TextFrame *text, Field field, const char *word) {
    return field.size == strlen(word) && memcmp(text->bytes + field.at, word, field.size) == 0;
}

double field_value(const TextFrame *text, Field field) {
    char digits[64] = "";
    double value = NAN;
    if (field.size < sizeof digits)
        memcpy(digits, text->bytes + field.at, field.size);
    return text_to_number(digits, &value) && isfinite(value) ? value : NAN;
}

void field_write(TextFrame *text, Field field, double value, int decimals) {
    if (field.at == 0)
        return;
    char *old = text->bytes + field.at, digits[NUMBER_TEXT_SIZE] = "";
    size_t size = isfinite(value) ? text_from_number(value, decimals, decimals, digits) : 0;
    size_t old_whole = strspn(old, "0123456789"), whole = strspn(digits, "0123456789");
    size_t zeros = old[0] == '0' && whole > 0 && old_whole > whole ? old_whole - whole : 0;
    size += zeros;
    if (text->size - field.size + size >= sizeof text->bytes)
        return;
    memmove(old + size, old + field.size, text->size - field.at - field.size + 1);
    memset(old, '0', zeros);
    memcpy(old + zeros, digits, size - zeros);
    text->size = text->size - field.size + size;
}

// NMEA's is the XOR of what follows the `$`. Water Linked's is a CRC-8 that includes the `w`.
uint8_t sentence_checksum(const char *line, size_t size) {
    if (line[0] == '$')
        return line_checksum(line + 1, size - 1);
    uint8_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= (uint8_t)line[i];
        for (int bit = 0; bit < 8; bit++)
            crc = (uint8_t)(crc << 1 ^ (crc & 0x80 ? 0x07 : 0));
    }
    return crc;
}

size_t line_with_ending(const uint8_t *bytes, size_t size, size_t available) {
    size += size < available && bytes[size] == '\r';
    return size + (size < available && bytes[size] == '\n');
}

Scan sentence_scan(const uint8_t *bytes, size_t size) {
    const char *line = (const char *)bytes;
    size_t end = 1;
    while (end < size && end < LONGEST_SENTENCE && bytes[end] >= ' ' && bytes[end] < 0x7f &&
           line[end] != '*' && line[end] != '$')
        end++;
    if (end == size || (line[end] == '*' && size < end + 3))
        return (Scan){SCAN_PARTIAL, size < USUAL_LONGEST ? USUAL_LONGEST : size + 1};
    if (line[end] == '*' && line_read_hex(line + end + 1) == sentence_checksum(line, end))
        return (Scan){SCAN_FRAME, line_with_ending(bytes, end + 3, size)};
    size_t whole = line_with_ending(bytes, end, size);
    return (Scan){whole > end ? SCAN_FRAME : SCAN_OTHER, whole};
}

Field sentence_field(const TextFrame *text, size_t number) {
    Field field = {0, strcspn(text->bytes, ",*\r\n")};
    for (; number > 0; number--) {
        if (text->bytes[field.at + field.size] != ',')
            return (Field){0};
        field.at += field.size + 1;
        field.size = strcspn(text->bytes + field.at, ",*\r\n");
    }
    return field;
}

void sentence_seal(TextFrame *text) {
    char *star = strchr(text->bytes, '*');
    if (!star)
        return;
    const char *digits = text->bytes[0] == '$' ? "0123456789ABCDEF" : "0123456789abcdef";
    uint8_t sum = sentence_checksum(text->bytes, (size_t)(star - text->bytes));
    star[1] = digits[sum >> 4];
    star[2] = digits[sum & 15];
}

void sentence_finish(TextFrame *text) {
    text_frame_add(text, "*00\r\n");
    sentence_seal(text);
}
