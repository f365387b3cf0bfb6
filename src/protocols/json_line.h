// Finds values in one line of JSON without taking it apart, so that an edit leaves every other byte
// as it was: unknown keys, their order, and numbers with more digits than a double holds.
#ifndef GHOSTPOOL_PROTOCOLS_JSON_LINE_H
#define GHOSTPOOL_PROTOCOLS_JSON_LINE_H

#include "protocols/sentence.h"

// For bytes that start with `{`. The object is whole at its closing brace.
Scan json_line_scan(const uint8_t *bytes, size_t size);

// A key's value in the line's own object, in an object within it, and an item of a list. A string
// comes with its quotes. Asking within something that is not there gives what is not there.
Field json_line_key(const TextFrame *text, const char *key);
Field json_line_member(const TextFrame *text, Field object, const char *key);
Field json_line_item(const TextFrame *text, Field list, size_t index);

#endif
