// Lines of comma-separated fields with a `*XX` checksum: NMEA 0183, and Water Linked's serial
// protocol. They are edited in place, so that all but the changed fields keep their bytes.
#ifndef GHOSTPOOL_PROTOCOLS_SENTENCE_H
#define GHOSTPOOL_PROTOCOLS_SENTENCE_H

#include "base/error.h"
#include "protocols/framer.h"

// A frame of text, with a zero byte after it.
typedef struct {
    size_t size;
    char bytes[LARGEST_FRAME + 256];
} TextFrame;

// A stretch of one. `at` is 0 for something that is not there.
typedef struct {
    size_t at, size;
} Field;

void text_frame_set(TextFrame *text, const uint8_t *bytes, size_t size);
// Adds to its end, as far as there is room.
void text_frame_add(TextFrame *text, const char *format, ...) PRINTF_LIKE(2, 3);

bool field_is(const TextFrame *text, Field field, const char *word);
// NaN unless it is a finite number.
double field_value(const TextFrame *text, Field field);
// Writes a number, or nothing for one that is not finite. Zeros that padded the old one are kept.
// Fields behind it move.
void field_write(TextFrame *text, Field field, double value, int decimals);

// The size of a line of `size` bytes and the line ending after it, as far as that has come.
size_t line_with_ending(const uint8_t *bytes, size_t size, size_t available);

// A sentence starts with `$` or `w`, and is whole at its checksum or, if it has none, at its line's
// end. One with a wrong checksum is no frame.
Scan sentence_scan(const uint8_t *bytes, size_t size);

// Field 1 is the first after the sentence's name.
Field sentence_field(const TextFrame *text, size_t number);
// Of the `size` bytes before the `*`.
uint8_t sentence_checksum(const char *line, size_t size);
// Mends the checksum, if there is one.
void sentence_seal(TextFrame *text);
// Adds a checksum and a line ending.
void sentence_finish(TextFrame *text);

#endif
