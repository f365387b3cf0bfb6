// The end of a file: what the writer remembers for it, and how it is laid out.
#ifndef GHOSTPOOL_RECORD_MCAP_SUMMARY_H
#define GHOSTPOOL_RECORD_MCAP_SUMMARY_H

#include "record/mcap_bytes.h"

typedef struct {
    McapBuffer records;
    size_t count;
} McapGroup;

// A zeroed one is empty.
typedef struct {
    McapGroup schemas, channels, chunks, attachments, metadata;
    McapSpan messages;
    uint64_t *channel_messages; // by channel id, less one
} McapSummary;

// Puts everything from the Data End record on into the empty `tail`, for data of this size and CRC.
void mcap_summary_encode(const McapSummary *summary, uint64_t data_size, uint32_t data_crc,
                         McapBuffer *tail);
void mcap_summary_free(McapSummary *summary);

#endif
