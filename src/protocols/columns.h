// Lines of numbers in columns, as CTDs and magnetometers print them. Columns are parted by a comma
// or a semicolon, or by blanks alone.
#ifndef GHOSTPOOL_PROTOCOLS_COLUMNS_H
#define GHOSTPOOL_PROTOCOLS_COLUMNS_H

#include "protocols/sentence.h"

// A frame is a line of text and the CR or LF that ends it.
extern const Framing COLUMNS_FRAMING;

// The column's number, counting from 0, without any mark such as `$`, `#` or `T=` before it. NaN if
// it has none.
double columns_read(const TextFrame *line, size_t column);

// Replaces such a number, with as many decimals and, as far as it can, in as much room.
void columns_write(TextFrame *line, size_t column, double value);

// If the line ends in `*XX`: whether that is its NMEA checksum; and makes it so.
bool columns_are_sound(const TextFrame *line);
void columns_seal(TextFrame *line);

#endif
