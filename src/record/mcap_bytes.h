// MCAP's encoding of records and fields, for the writer and the reader.
#ifndef GHOSTPOOL_RECORD_MCAP_BYTES_H
#define GHOSTPOOL_RECORD_MCAP_BYTES_H

#include "record/mcap_types.h"

#include <stdbool.h>

#define MCAP_MAGIC "\x89MCAP0\r\n"
#define MCAP_OUR_LIBRARY "ghostpool " // and then the version

enum {
    MCAP_MAGIC_SIZE = 8,
    MCAP_PREFIX_SIZE = 9, // a record's opcode and length
    MCAP_FOOTER_LENGTH = 20,
};

typedef enum {
    MCAP_OP_HEADER = 1,
    MCAP_OP_FOOTER,
    MCAP_OP_SCHEMA,
    MCAP_OP_CHANNEL,
    MCAP_OP_MESSAGE,
    MCAP_OP_CHUNK,
    MCAP_OP_MESSAGE_INDEX,
    MCAP_OP_CHUNK_INDEX,
    MCAP_OP_ATTACHMENT,
    MCAP_OP_ATTACHMENT_INDEX,
    MCAP_OP_STATISTICS,
    MCAP_OP_METADATA,
    MCAP_OP_METADATA_INDEX,
    MCAP_OP_SUMMARY_OFFSET,
    MCAP_OP_DATA_END,
} McapOpcode;

// Continues a CRC-32, which starts at 0.
uint32_t mcap_crc(uint32_t crc, const void *bytes, size_t size);

// The earliest and latest of `count` log times; both 0 if there are none.
typedef struct {
    uint64_t count, start, end;
} McapSpan;

void mcap_span_join(McapSpan *span, McapSpan other);

// Grows as needed. A zeroed one is empty; its owner frees `bytes`.
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} McapBuffer;

// Adds `size` bytes for the caller to fill.
uint8_t *mcap_extend(McapBuffer *buffer, size_t size);
void mcap_put(McapBuffer *buffer, const void *bytes, size_t size);
void mcap_put_number(McapBuffer *buffer, uint64_t number, size_t width);
void mcap_put_text(McapBuffer *buffer, const char *text);
void mcap_put_pairs(McapBuffer *buffer, const McapPair *pairs, size_t count);

// Each `begin` leaves room for a length, and returns a mark for the `end` that fills it in.
size_t mcap_begin_record(McapBuffer *buffer, McapOpcode opcode);
void mcap_end_record(McapBuffer *buffer, size_t mark);
size_t mcap_begin_array(McapBuffer *buffer);
void mcap_end_array(McapBuffer *buffer, size_t mark);

// Taking more than is left gives zeros and sets `overrun`, so that one check at the end will do.
typedef struct {
    uint8_t *at;
    size_t left;
    bool overrun;
} McapCursor;

McapCursor mcap_take(McapCursor *cursor, uint64_t size);
uint64_t mcap_take_number(McapCursor *cursor, size_t width);
// A string, array or map, without its length.
McapCursor mcap_take_array(McapCursor *cursor);

// These move text over its length to end it with a zero, so the bytes can be parsed only once.
const char *mcap_take_text(McapCursor *cursor);
// The array is the caller's to free.
McapPair *mcap_take_pairs(McapCursor *cursor, size_t *count);

#endif
