// Writes an indexed MCAP file in zstd chunks. Each chunk repeats the schemas and channels that it
// uses, so it can be read alone. Calls block, and are for one thread at a time; a loop that must
// not wait uses record/spool.h. Arguments are copied. The index stays in memory until the end:
// 80 bytes a chunk, and 10 more for each of its channels.
//
// Failures are ERROR_INPUT. A write that fails is taken back, so the file stays readable and the
// writer usable; the messages of that chunk are lost, and counted.
#ifndef GHOSTPOOL_RECORD_MCAP_WRITER_H
#define GHOSTPOOL_RECORD_MCAP_WRITER_H

#include "base/error.h"
#include "record/mcap_types.h"

typedef struct McapWriter McapWriter;

typedef struct {
    const char *profile; // such as "ros2"
    bool overwrite;      // else anything at the path, even a pipe or a device, is refused
    size_t chunk_size;   // unpacked bytes at which a chunk is closed; 0 for 1 MiB
    int descriptor;      // if not 0, an empty file to take over; the path is then only its name
} McapWriterOptions;

typedef struct {
    uint64_t messages, bytes; // in the file
    uint64_t lost_messages;
} McapWriterCounts;

// Creates the file but writes nothing yet. NULL on failure.
McapWriter *mcap_writer_open(const char *path, McapWriterOptions options, Error *error);

// Writes the summary, syncs, and frees the writer even on failure.
bool mcap_writer_close(McapWriter *writer, Error *error);

// Returns the id for its messages: 1, 2, 3 and so on, or 0 if there are too many. Equal schemas are
// stored as one.
uint16_t mcap_writer_add_channel(McapWriter *writer, const McapChannel *channel, Error *error);

// The file keeps the order of these three.
bool mcap_writer_add_message(McapWriter *writer, const McapMessage *message, Error *error);
bool mcap_writer_add_attachment(McapWriter *writer, const McapAttachment *attachment, Error *error);
bool mcap_writer_add_metadata(McapWriter *writer, const McapMetadata *metadata, Error *error);

// Closes the chunk, and waits until everything is on the disk.
bool mcap_writer_sync(McapWriter *writer, Error *error);

McapWriterCounts mcap_writer_counts(const McapWriter *writer);

#endif
