// Streams a text file as UTF-8, however it was saved: UTF-8, UTF-16 or UTF-32, with or without a
// byte-order mark. A byte that is not UTF-8 is read as Windows-1252. Marks are dropped wherever
// they are, since files get joined.
#ifndef GHOSTPOOL_BASE_TEXT_FILE_H
#define GHOSTPOOL_BASE_TEXT_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

typedef struct TextFile TextFile;

// "-" is standard input. The result is the caller's to close, or NULL with ERROR_INPUT.
TextFile *text_file_open(const char *path, Error *error);
void text_file_close(TextFile *file); // accepts NULL

// For messages: the path, or "<stdin>".
const char *text_file_name(const TextFile *file);

// Flushes `output` whenever more input is needed, so that results keep up with a live pipe.
void text_file_flush_before_waiting(TextFile *file, FILE *output);

// Gives the next whole characters, as soon as there are any; they last until the next call. A
// `*size` of 0 is the end. Fails with ERROR_INPUT.
bool text_file_read(TextFile *file, const char **text, size_t *size, Error *error);

// The whole text, for the caller to free. Fails with ERROR_INPUT, also if it is over `limit` bytes
// or is not text.
char *text_file_read_all(const char *path, size_t limit, Error *error);

#endif
