#include "protocols/lines.h"

#include <ctype.h>
#include <stdlib.h>

char *line_reader_take(LineReader *reader, uint8_t byte) {
    if ((byte >= ' ' && byte < 0x7f) || byte == '\t') {
        reader->overlong |= reader->length == LONGEST_LINE;
        if (!reader->overlong)
            reader->text[reader->length++] = (char)byte;
        return NULL;
    }
    bool whole = (byte == '\n' || byte == '\r') && reader->length > 0;
    if (reader->overlong) {
        reader->text[0] = OVERLONG_LINE[0];
        reader->length = 1;
    }
    reader->text[reader->length] = '\0';
    reader->length = 0;
    reader->overlong = false;
    return whole ? reader->text : NULL;
}

uint8_t line_checksum(const char *text, size_t length) {
    uint8_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum ^= (uint8_t)text[i];
    return sum;
}

int line_read_hex(const char *text) {
    if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
        return -1;
    return (int)strtol((char[]){text[0], text[1], '\0'}, NULL, 16);
}
