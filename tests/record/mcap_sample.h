// Small MCAP files whose every message can be told from its number, and a reader that checks them.
#ifndef GHOSTPOOL_TESTS_MCAP_SAMPLE_H
#define GHOSTPOOL_TESTS_MCAP_SAMPLE_H

#include "record/mcap_bytes.h"
#include "record/mcap_reader.h"
#include "record/mcap_writer.h"

enum {
    SAMPLE_CHUNKS = 4,
    MESSAGES_A_CHUNK = 5,
    SAMPLE_MESSAGES = SAMPLE_CHUNKS * MESSAGES_A_CHUNK
};

// Even messages are on the first and odd ones on the second. The third has none.
extern const McapChannel SAMPLE_CHANNELS[3];

uint64_t sample_time(uint32_t number);
// Its data lasts until the next call.
McapMessage sample_message(uint32_t number);

// A writer with the sample's channels.
McapWriter *sample_writer(const char *path, size_t chunk_size);
void sample_add(McapWriter *writer, uint32_t first, uint32_t count);

// Metadata, two chunks, an attachment and two more chunks.
typedef struct {
    const char *path;
    McapBuffer file;
    size_t chunk_start[SAMPLE_CHUNKS], chunk_end[SAMPLE_CHUNKS];
    size_t attachment_start, attachment_end;
} SampleFile;

const SampleFile *sample_file(void);

typedef struct {
    size_t messages, attachments, metadata, losses;
    uint64_t numbers; // a bit for each of the first 64 messages
    uint32_t first, last;
    McapLoss loss; // the last one, without its text
    char loss_text[768];
} Contents;

// These fail the test if a message or an attachment is not as it was written, or is out of order.
Contents read_rest(McapReader *reader);
Contents read_path(const char *path);
Contents read_bytes(const void *bytes, size_t size);

McapBuffer load_file(const char *path);

// Makes the disk seem full at this size of file; SIZE_MAX makes room again.
void limit_file_size(size_t size);

#endif
