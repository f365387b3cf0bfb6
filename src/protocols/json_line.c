#include "protocols/json_line.h"

#include <string.h>

enum { USUAL_SIZE = 1024 };

// Where the value that starts at `at` ends: at a separator outside any string or bracket.
static size_t end_of_value(const char *text, size_t at, size_t size, bool *closed) {
    int depth = 0;
    *closed = false;
    for (bool quoted = false; at < size && text[at] != '\n' && text[at] != '\0'; at++) {
        char letter = text[at];
        if (letter == '"') {
            quoted = !quoted;
        } else if (quoted) {
            at += letter == '\\' && at + 1 < size;
        } else if (letter == '{' || letter == '[') {
            depth++;
        } else if (letter == '}' || letter == ']') {
            *closed = depth == 1;
            if (depth-- <= 1)
                return at + *closed;
        } else if (depth == 0 && (letter == ',' || letter == ':' || letter <= ' ')) {
            break;
        }
    }
    return at;
}

Scan json_line_scan(const uint8_t *bytes, size_t size) {
    bool closed = false;
    size_t end = end_of_value((const char *)bytes, 0, size, &closed);
    if (closed)
        return (Scan){SCAN_FRAME, line_with_ending(bytes, end, size)};
    return (Scan){end < size ? SCAN_OTHER : SCAN_PARTIAL,
                  size < USUAL_SIZE ? USUAL_SIZE : size + 1};
}

// The key, value or item after the one that ends at `at`.
static Field next(const TextFrame *text, size_t at) {
    bool closed = false;
    at += strspn(text->bytes + at, " \t,:");
    size_t end = end_of_value(text->bytes, at, text->size, &closed);
    return end > at ? (Field){at, end - at} : (Field){0};
}

static Field find(const TextFrame *text, size_t brace, const char *key) {
    size_t length = strlen(key);
    Field name = text->bytes[brace] == '{' ? next(text, brace + 1) : (Field){0};
    while (name.at) {
        Field value = next(text, name.at + name.size);
        if (!value.at ||
            (name.size == length + 2 && !memcmp(text->bytes + name.at + 1, key, length)))
            return value;
        name = next(text, value.at + value.size);
    }
    return name;
}

Field json_line_key(const TextFrame *text, const char *key) {
    return find(text, 0, key);
}

Field json_line_member(const TextFrame *text, Field object, const char *key) {
    return object.at ? find(text, object.at, key) : object;
}

Field json_line_item(const TextFrame *text, Field list, size_t index) {
    Field item = text->bytes[list.at] == '[' ? next(text, list.at + 1) : (Field){0};
    for (; item.at && index > 0; index--)
        item = next(text, item.at + item.size);
    return item;
}
