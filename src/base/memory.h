// Allocation for our own programs, which say so and exit when memory runs out. The client library
// runs in other people's programs and does not use it.
#ifndef GHOSTPOOL_BASE_MEMORY_H
#define GHOSTPOOL_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NEVER_NULL __attribute__((returns_nonnull))

// Passes on what some other allocator gave.
NEVER_NULL void *memory_checked(void *memory);

// Each result is the caller's to free(). New memory is zeroed.
NEVER_NULL void *memory_new(size_t count, size_t size);
NEVER_NULL void *memory_copy(const void *bytes, size_t size);
NEVER_NULL char *string_copy(const char *text);
NEVER_NULL char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);

// Makes room for `count` items in an array that holds `*capacity`, and returns the array.
NEVER_NULL void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size);

#endif
