#include "protocols/payload.h"

#include "base/text.h"

#include <string.h>

bool payload_as_text(const uint8_t *bytes, size_t size, char *text) {
    while (size > 0 && strchr("\r\n", bytes[size - 1])) // which also finds a zero
        size--;
    size_t length = 0;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != '\r')
            text[length++] = (char)(bytes[i] == '\n' ? ';' : bytes[i]);
    text[length] = '\0';
    return length > 0 && strlen(text) == length && text_is_printable(text);
}

void payload_as_hex(const uint8_t *bytes, size_t size, char *hex) {
    for (size_t i = 0; i < 2 * size; i++)
        hex[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    hex[2 * size] = '\0';
}
