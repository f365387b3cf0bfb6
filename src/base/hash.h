// SHA-256 in lower-case hexadecimal, which is how files are known between machines.
#ifndef GHOSTPOOL_BASE_HASH_H
#define GHOSTPOOL_BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HASH_TEXT_SIZE = 65 };

// False with errno set.
bool hash_file(const char *path, char hash[HASH_TEXT_SIZE], uint64_t *size);

void hash_text(const char *text, char hash[HASH_TEXT_SIZE]);

// Whether the text is a hash, and so is safe as a file's name.
bool hash_is_valid(const char *text);

#endif
