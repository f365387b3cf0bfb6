// Gathers a stream into lines that end in LF, CR or both.
#ifndef GHOSTPOOL_PROTOCOLS_LINES_H
#define GHOSTPOOL_PROTOCOLS_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LONGEST_LINE = 1024 }; // bytes

// Stands for a longer one. No true line has this character.
#define OVERLONG_LINE "\x18"

// A zeroed one is ready.
typedef struct {
    size_t length;
    bool overlong;
    char text[LONGEST_LINE + 1];
} LineReader;

// Returns the line, which the caller may change, when this byte ends one that is not empty. Text
// has no control characters, so a byte of line noise starts the line afresh. It may be
// OVERLONG_LINE.
char *line_reader_take(LineReader *reader, uint8_t byte);

// The XOR of the bytes, as NMEA 0183 has it.
uint8_t line_checksum(const char *text, size_t length);

// The value of two hexadecimal digits, or -1.
int line_read_hex(const char *text);

#endif
