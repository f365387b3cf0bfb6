// Reads an MCAP file in the order that it was written, holding one chunk at a time. It needs no
// summary, and gives all that it can of a file that is cut or damaged. Calls block, and are for one
// thread at a time.
//
// Metadata, and messages outside chunks, have no CRC of their own: damage inside them shows only at
// the end of a whole file. After a damaged length, reading goes on at the next good chunk,
// attachment or metadata.
#ifndef GHOSTPOOL_RECORD_MCAP_READER_H
#define GHOSTPOOL_RECORD_MCAP_READER_H

#include "base/error.h"
#include "record/mcap_types.h"

typedef struct McapReader McapReader;

typedef enum {
    MCAP_LOSS_TAIL,     // the file was cut, or is still being written
    MCAP_LOSS_DAMAGE,   // bytes were skipped
    MCAP_LOSS_CHANNEL,  // a channel's definition is gone, so its messages are skipped
    MCAP_LOSS_CHECKSUM, // something with no CRC of its own is damaged, and may have been given
    MCAP_LOSS_SUMMARY,  // only the index is damaged
} McapLossCause;

typedef struct {
    McapLossCause cause;
    uint64_t offset, size; // of the bytes skipped
    const char *text;      // a line for the person, with the file's name
} McapLoss;

typedef enum {
    MCAP_ITEM_END,
    MCAP_ITEM_MESSAGE,
    MCAP_ITEM_ATTACHMENT,
    MCAP_ITEM_METADATA,
    MCAP_ITEM_LOSS,
} McapItemKind;

// What it points to lasts until the next call, except the channel, which lasts as the reader does.
typedef struct {
    McapItemKind kind;
    McapMessage message;
    const McapChannel *channel; // the message's
    McapAttachment attachment;  // CRC-checked; record/mcap_attachment.h gets its bytes
    McapMetadata metadata;
    McapLoss loss;
} McapItem;

// NULL with ERROR_INPUT if it is not a regular file, or nothing in it is MCAP.
McapReader *mcap_reader_open(const char *path, Error *error);
void mcap_reader_close(McapReader *reader); // accepts NULL

// Fails, with ERROR_INPUT, only at a chunk that is compressed with lz4.
bool mcap_reader_next(McapReader *reader, McapItem *item, Error *error);

// Goes to the first message logged at `time` or later, and leaves out earlier ones from then on.
// 0 starts the file again. Without a summary, the next read works through any part not yet seen.
void mcap_reader_seek(McapReader *reader, uint64_t time);

// One from the summary or from what has been read so far, or NULL.
const McapChannel *mcap_reader_channel(const McapReader *reader, uint16_t id);

// Empty if there is none, or the header is lost.
const char *mcap_reader_profile(const McapReader *reader);

#endif
