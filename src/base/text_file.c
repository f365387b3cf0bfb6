#include "base/text_file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK = 32768,
    MOST_GROWTH = 3, // one Windows-1252 byte can take three in UTF-8
    SAMPLE = 1024,
    BYTE_ORDER_MARK = 0xfeff,
    REPLACEMENT = 0xfffd,
    LAST_CHARACTER = 0x10ffff,
};

struct TextFile {
    char *name;
    int descriptor;
    bool owns_descriptor, ended;
    FILE *output;
    size_t unit; // bytes in a code unit; 0 until it is known
    bool big_endian;
    size_t raw_size;
    uint8_t raw[CHUNK];
    char text[CHUNK * MOST_GROWTH];
};

TextFile *text_file_open(const char *path, Error *error) {
    bool is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        error_set(error, ERROR_INPUT, "%s: cannot open it: %s", path, strerror(errno));
        return NULL;
    }
    TextFile *file = memory_new(1, sizeof *file);
    file->name = string_copy(is_stdin ? "<stdin>" : path);
    file->descriptor = descriptor;
    file->owns_descriptor = !is_stdin;
    return file;
}

void text_file_close(TextFile *file) {
    if (!file)
        return;
    if (file->owns_descriptor)
        close(file->descriptor);
    free(file->name);
    free(file);
}

const char *text_file_name(const TextFile *file) {
    return file->name;
}

void text_file_flush_before_waiting(TextFile *file, FILE *output) {
    file->output = output;
}

static uint32_t unit_at(const uint8_t *bytes, size_t unit, bool big_endian) {
    uint32_t value = 0;
    for (size_t i = 0; i < unit; i++)
        value = value << 8 | bytes[big_endian ? i : unit - 1 - i];
    return value;
}

// A table is mostly ASCII, which no other width or byte order turns into a good share of ASCII.
static bool looks_like(const TextFile *file, size_t unit, bool big_endian) {
    size_t count = (file->raw_size < SAMPLE ? file->raw_size : SAMPLE) / unit, ascii = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t value = unit_at(file->raw + i * unit, unit, big_endian);
        if (i == 0 && value == BYTE_ORDER_MARK)
            return true;
        if (value == 0)
            return false;
        ascii += value >= ' ' && value < 0x80;
    }
    return ascii > count / 4;
}

static void detect_encoding(TextFile *file) {
    for (file->unit = 4; file->unit > 1; file->unit /= 2) {
        for (int order = 0; order < 2; order++) {
            file->big_endian = order == 1;
            if (looks_like(file, file->unit, file->big_endian))
                return;
        }
    }
}

static uint32_t from_windows_1252(uint8_t byte) {
    static const uint16_t FROM_0X80[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    return byte >= 0x80 && byte < 0xa0 ? FROM_0X80[byte - 0x80] : byte;
}

static bool is_character(uint32_t value) {
    return value <= LAST_CHARACTER && (value < 0xd800 || value > 0xdfff);
}

// The decoders return how many bytes they used, or 0 if the character is not all here yet.
static size_t decode_utf8(const uint8_t *bytes, size_t size, bool ended, uint32_t *character) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = from_windows_1252(bytes[0]);
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 1;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (i == size)
            return ended ? 1 : 0;
        if ((bytes[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < LEAST[length] || !is_character(value))
        return 1;
    *character = value;
    return length;
}

static size_t decode_wide(const TextFile *file, const uint8_t *bytes, size_t size,
                          uint32_t *character) {
    *character = REPLACEMENT;
    if (size < file->unit)
        return file->ended ? size : 0;
    uint32_t value = unit_at(bytes, file->unit, file->big_endian);
    if (is_character(value))
        *character = value;
    if (file->unit == 4 || (value & 0xfc00) != 0xd800)
        return file->unit;
    if (size < 4)
        return file->ended ? size : 0;
    uint32_t low = unit_at(bytes + 2, 2, file->big_endian);
    if ((low & 0xfc00) != 0xdc00)
        return 2;
    *character = 0x10000 + ((value & 0x3ff) << 10 | (low & 0x3ff));
    return 4;
}

static size_t encode_utf8(uint32_t character, char *text) {
    static const uint8_t LEADS[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        text[i] = (char)(0x80 | (character & 0x3f));
    text[0] = (char)(LEADS[length] | character);
    return length;
}

// Moves what it can from `raw` to `text`, and returns the size of the text.
static size_t convert(TextFile *file) {
    size_t at = 0, size = 0;
    while (at < file->raw_size) {
        const uint8_t *bytes = file->raw + at;
        uint32_t character = *bytes;
        size_t left = file->raw_size - at, used = 1;
        if (file->unit > 1)
            used = decode_wide(file, bytes, left, &character);
        else if (character >= 0x80)
            used = decode_utf8(bytes, left, file->ended, &character);
        if (used == 0)
            break;
        at += used;
        if (character < 0x80)
            file->text[size++] = (char)character;
        else if (character != BYTE_ORDER_MARK)
            size += encode_utf8(character, file->text + size);
    }
    file->raw_size -= at;
    memmove(file->raw, file->raw + at, file->raw_size);
    return size;
}

bool text_file_read(TextFile *file, const char **text, size_t *size, Error *error) {
    *text = file->text;
    *size = 0;
    while (*size == 0 && !file->ended) {
        if (file->output)
            fflush(file->output);
        ssize_t got = read(file->descriptor, file->raw + file->raw_size, CHUNK - file->raw_size);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return FAIL(error, ERROR_INPUT, "%s: cannot read it: %s", file->name, strerror(errno));
        file->raw_size += (size_t)got;
        file->ended = got == 0;
        if (!file->unit && (file->raw_size >= 4 || file->ended))
            detect_encoding(file);
        if (file->unit)
            *size = convert(file);
    }
    return true;
}

char *text_file_read_all(const char *path, size_t limit, Error *error) {
    TextFile *file = text_file_open(path, error);
    char *whole = NULL;
    const char *piece = NULL;
    size_t capacity = 0, length = 0, size = 1;
    bool fine = file;
    while (fine && size > 0 && (fine = text_file_read(file, &piece, &size, error))) {
        whole = memory_reserve(whole, &capacity, length + size + 1, 1);
        memcpy(whole + length, piece, size);
        length += size;
        if (memchr(piece, 0, size))
            fine = FAIL(error, ERROR_INPUT, "%s: it is not a text file", file->name);
        else if (length > limit)
            fine = FAIL(error, ERROR_INPUT, "%s: it is too large; the limit is %zu KiB", file->name,
                        limit / 1024);
    }
    text_file_close(file);
    if (fine)
        return whole;
    free(whole);
    return NULL;
}
