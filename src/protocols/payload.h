// A packet's bytes, for a person.
#ifndef GHOSTPOOL_PROTOCOLS_PAYLOAD_H
#define GHOSTPOOL_PROTOCOLS_PAYLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether they are UTF-8 text, apart from line endings and padding. If so, writes it to `text`,
// which holds `size` + 1, with a semicolon between lines.
bool payload_as_text(const uint8_t *bytes, size_t size, char *text);

// `hex` holds 2 * `size` + 1.
void payload_as_hex(const uint8_t *bytes, size_t size, char *hex);

#endif
