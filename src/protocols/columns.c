#include "protocols/columns.h"

#include "protocols/lines.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_LINE = 100 };

static Scan scan_line(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\r' || bytes[i] == '\n')
            return i == 0 ? (Scan){SCAN_OTHER, 0} : (Scan){SCAN_FRAME, i + 1};
        if (i == LONGEST_LINE || (bytes[i] < ' ' && bytes[i] != '\t'))
            return (Scan){SCAN_OTHER, 0};
    }
    return (Scan){SCAN_PARTIAL, size + USUAL_LINE};
}

const Framing COLUMNS_FRAMING = {scan_line, 9600};

typedef struct {
    size_t at, size;
} Number;

static Number find_number(const TextFrame *line, size_t column) {
    const char *text = line->bytes, *at = text + strspn(text, " \t");
    if (*at && strchr("$#@!", *at) && (at[1] == ' ' || at[1] == '\t')) // a mark alone is no column
        at += 1 + strspn(at + 1, " \t");
    for (; column > 0; column--) {
        at += strcspn(at, ",; \t*\r\n");
        at += strspn(at, " \t");
        at += *at == ',' || *at == ';';
        at += strspn(at, " \t");
    }
    size_t size = strcspn(at, ",; \t*\r\n");
    const char *equals = memchr(at, '=', size);
    size_t mark = equals ? (size_t)(equals + 1 - at) : size > 0 && strchr("$#@!", *at);
    return (Number){(size_t)(at - text) + mark, size - mark};
}

double columns_read(const TextFrame *line, size_t column) {
    Number number = find_number(line, column);
    const char *text = line->bytes + number.at;
    char *end = NULL;
    double value = strtod(text, &end);
    return number.size > 0 && end == text + number.size &&
                   strspn(text, "+-.0123456789") == number.size
               ? value
               : NAN;
}

void columns_write(TextFrame *line, size_t column, double value) {
    Number number = find_number(line, column);
    char *old = line->bytes + number.at, fresh[64];
    const char *point = memchr(old, '.', number.size), *digits = old + (*old == '-' || *old == '+');
    int decimals = point ? (int)(old + number.size - point - 1) : 0;
    int width = digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9' ? (int)number.size : 0;
    size_t size = (size_t)snprintf(fresh, sizeof fresh, *old == '+' ? "%+0*.*f" : "%0*.*f", width,
                                   decimals, value);
    if (size >= sizeof fresh || line->size + size >= sizeof line->bytes)
        return;
    // Blanks that pad a column to its width give way, and grow.
    bool padded = number.at >= 2 && old[-1] == ' ' && old[-2] == ' ';
    for (; size > number.size && old > line->bytes + 1 && old[-1] == ' ' && old[-2] == ' '; old--)
        number.size++;
    size_t room = padded && size < number.size ? number.size : size;
    char *rest = old + number.size;
    memmove(old + room, rest, (size_t)(line->bytes + line->size - rest) + 1);
    memset(old, ' ', room - size);
    memcpy(old + room - size, fresh, size);
    line->size = line->size + room - number.size;
}

static const char *find_star(const TextFrame *line) {
    const char *star = strrchr(line->bytes, '*');
    return star && star > line->bytes && strcspn(star, "\r\n") == 3 && line_read_hex(star + 1) >= 0
               ? star
               : NULL;
}

static uint8_t checksum_before(const TextFrame *line, const char *star) {
    const char *first = line->bytes + (line->bytes[0] == '$' || line->bytes[0] == '!');
    return line_checksum(first, (size_t)(star - first));
}

bool columns_are_sound(const TextFrame *line) {
    const char *star = find_star(line);
    return !star || line_read_hex(star + 1) == checksum_before(line, star);
}

void columns_seal(TextFrame *line) {
    char *star = (char *)find_star(line), digits[3];
    if (!star)
        return;
    snprintf(digits, sizeof digits, "%02X", checksum_before(line, star));
    memcpy(star + 1, digits, 2);
}
