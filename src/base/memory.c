#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *memory_checked(void *memory) {
    if (!memory) {
        fputs("ghostpool: out of memory\n", stderr);
        _Exit(ERROR_INPUT);
    }
    return memory;
}

void *memory_new(size_t count, size_t size) {
    return memory_checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_copy(const void *bytes, size_t size) {
    void *copy = memory_new(size, 1);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

char *string_copy(const char *text) {
    return memory_checked(strdup(text));
}

char *string_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(length < 0 ? NULL : text);
}

void *memory_reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity)
        return items;
    size_t old = items ? *capacity : 0;
    *capacity = (count > 2 * old ? count : 2 * old) + 4;
    char *grown = memory_checked(reallocarray(items, *capacity, size));
    memset(grown + old * size, 0, (*capacity - old) * size);
    return grown;
}
