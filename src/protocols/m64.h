// The Water Linked Modem-M64's serial protocol, from the modem's side. A payload is raw bytes that
// may hold commas and line endings, so it is read by its count.
#ifndef GHOSTPOOL_PROTOCOLS_M64_H
#define GHOSTPOOL_PROTOCOLS_M64_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { M64_PAYLOAD = 8, M64_LONGEST_LINE = 128 };

typedef enum { M64_INCOMPLETE, M64_COMMAND, M64_MALFORMED, M64_BAD_CHECKSUM } M64Status;

typedef struct {
    char letter;           // as in "wcq"
    const uint8_t *fields; // what follows its comma, or for 'q' the payload; in the reader
    size_t size;
} M64Command;

// A zeroed one is ready.
typedef struct {
    size_t size, payload_start, payload_end;
    uint8_t bytes[M64_LONGEST_LINE];
} M64Reader;

// The command lasts until the next byte.
M64Status m64_read(M64Reader *reader, uint8_t byte, M64Command *command);

// Adds a checksum and a line ending to `size` bytes, and returns the new size.
size_t m64_finish(uint8_t line[M64_LONGEST_LINE], size_t size);

// "wrp", with the payload padded with zeros. Returns the line's size.
size_t m64_write_packet(const uint8_t *payload, size_t size, uint8_t line[M64_LONGEST_LINE]);

// Eight zeros are the idle packet, which is never delivered.
bool m64_is_idle(const uint8_t *payload, size_t size);

#endif
