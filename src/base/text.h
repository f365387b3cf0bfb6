// Small helpers for text that people write and read. All text is UTF-8.
#ifndef GHOSTPOOL_BASE_TEXT_H
#define GHOSTPOOL_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

// Reads the whole of `text` as one decimal number, allowing spaces around it. "nan" and "inf" are
// numbers, so check the result where they are not wanted.
bool text_to_number(const char *text, double *number);

enum { NUMBER_TEXT_SIZE = 32 };

// Writes a number with `least` to `most` decimals (6 at most), or "inf", "-inf" or "nan". Returns
// its length.
size_t text_from_number(double number, int least, int most, char text[NUMBER_TEXT_SIZE]);

// Cuts white space from both ends, in place, and returns the new start.
char *text_trim(char *text);

// How many bytes at its start are UTF-8: all of them, unless it is broken.
size_t text_utf8_length(const char *text);

// Replaces control characters and broken UTF-8 with '?', so that a user's text cannot steer a
// terminal or upset a strict reader.
void text_make_printable(char *text);
bool text_is_printable(const char *text);

// The index of `word` in the NULL-ended `choices`, or -1.
int text_find(const char *word, const char *const *choices);

// Writes advice on a `word` that is not among the NULL-ended `choices`: "did you mean 'x'?" if one
// is close, else "use one of: a, b, c".
void text_suggest(const char *word, const char *const *choices, char *advice, size_t size);

#endif
