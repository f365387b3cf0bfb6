#include "record/mcap_bytes.h"

#include "base/memory.h"

#include <pthread.h>
#include <string.h>

// [n][byte] is what a byte adds to the CRC when n more follow it, so eight are taken at a time.
static uint32_t crc_table[8][256];

static void fill_crc_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (size_t n = 0; n < 8; n++) {
            for (int bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            crc_table[n][byte] = crc;
        }
    }
}

uint32_t mcap_crc(uint32_t crc, const void *bytes, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_crc_table);
    const uint8_t *at = bytes;
    crc = ~crc;
    for (; size >= 8; size -= 8, at += 8)
        crc = crc_table[7][(at[0] ^ crc) & 255] ^ crc_table[6][(at[1] ^ crc >> 8) & 255] ^
              crc_table[5][(at[2] ^ crc >> 16) & 255] ^ crc_table[4][at[3] ^ crc >> 24] ^
              crc_table[3][at[4]] ^ crc_table[2][at[5]] ^ crc_table[1][at[6]] ^ crc_table[0][at[7]];
    for (; size; size--, at++)
        crc = crc_table[0][(*at ^ crc) & 255] ^ crc >> 8;
    return ~crc;
}

void mcap_span_join(McapSpan *span, McapSpan other) {
    if (!other.count)
        return;
    if (!span->count || other.start < span->start)
        span->start = other.start;
    if (other.end > span->end)
        span->end = other.end;
    span->count += other.count;
}

uint8_t *mcap_extend(McapBuffer *buffer, size_t size) {
    buffer->bytes = memory_reserve(buffer->bytes, &buffer->capacity, buffer->size + size, 1);
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void mcap_put(McapBuffer *buffer, const void *bytes, size_t size) {
    if (size)
        memcpy(mcap_extend(buffer, size), bytes, size);
}

static void store_number(uint8_t *bytes, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

void mcap_put_number(McapBuffer *buffer, uint64_t number, size_t width) {
    store_number(mcap_extend(buffer, width), number, width);
}

void mcap_put_text(McapBuffer *buffer, const char *text) {
    size_t length = text ? strlen(text) : 0;
    mcap_put_number(buffer, length, 4);
    mcap_put(buffer, text, length);
}

void mcap_put_pairs(McapBuffer *buffer, const McapPair *pairs, size_t count) {
    size_t mark = mcap_begin_array(buffer);
    for (size_t i = 0; i < count; i++) {
        mcap_put_text(buffer, pairs[i].key);
        mcap_put_text(buffer, pairs[i].value);
    }
    mcap_end_array(buffer, mark);
}

size_t mcap_begin_record(McapBuffer *buffer, McapOpcode opcode) {
    mcap_put_number(buffer, opcode, 1);
    mcap_put_number(buffer, 0, 8);
    return buffer->size;
}

void mcap_end_record(McapBuffer *buffer, size_t mark) {
    store_number(buffer->bytes + mark - 8, buffer->size - mark, 8);
}

size_t mcap_begin_array(McapBuffer *buffer) {
    mcap_put_number(buffer, 0, 4);
    return buffer->size;
}

void mcap_end_array(McapBuffer *buffer, size_t mark) {
    store_number(buffer->bytes + mark - 4, buffer->size - mark, 4);
}

McapCursor mcap_take(McapCursor *cursor, uint64_t size) {
    if (cursor->overrun || size > cursor->left) {
        *cursor = (McapCursor){.at = cursor->at, .overrun = true};
        return *cursor;
    }
    McapCursor part = {.at = cursor->at, .left = (size_t)size};
    cursor->at += part.left;
    cursor->left -= part.left;
    return part;
}

uint64_t mcap_take_number(McapCursor *cursor, size_t width) {
    McapCursor field = mcap_take(cursor, width);
    uint64_t number = 0;
    for (size_t i = 0; i < field.left; i++)
        number |= (uint64_t)field.at[i] << 8 * i;
    return number;
}

McapCursor mcap_take_array(McapCursor *cursor) {
    return mcap_take(cursor, mcap_take_number(cursor, 4));
}

const char *mcap_take_text(McapCursor *cursor) {
    McapCursor field = mcap_take_array(cursor);
    if (field.overrun)
        return "";
    char *text = memmove(field.at - 1, field.at, field.left);
    text[field.left] = '\0';
    return text;
}

McapPair *mcap_take_pairs(McapCursor *cursor, size_t *count) {
    McapCursor map = mcap_take_array(cursor);
    McapPair *pairs = NULL;
    size_t capacity = 0;
    for (*count = 0; map.left; ++*count) {
        pairs = memory_reserve(pairs, &capacity, *count + 1, sizeof *pairs);
        pairs[*count].key = mcap_take_text(&map);
        pairs[*count].value = mcap_take_text(&map);
    }
    cursor->overrun |= map.overrun;
    return pairs;
}
