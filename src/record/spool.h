// An MCAP writer on a thread of its own, for a loop that must never wait. Between opening and
// closing, no call blocks, allocates or makes a system call: arguments are copied into a bounded
// queue, which the thread empties 20 times a second. It syncs a chunk within each second, so a
// killed process loses no more than that while the disk keeps up. All calls are for one thread.
#ifndef GHOSTPOOL_RECORD_SPOOL_H
#define GHOSTPOOL_RECORD_SPOOL_H

#include "record/mcap_writer.h"

typedef struct Spool Spool;

typedef struct {
    McapWriterOptions file;
    size_t queue_size; // bytes; 0 for 8 MiB. Messages leave an eighth free for the rest
} SpoolOptions;

// Drops count messages, attachments and metadata alike.
typedef struct {
    uint64_t messages, bytes;  // in the file
    uint64_t dropped_queue;    // the queue was full: the disk is slow or stuck
    uint64_t dropped_disk;     // writing failed
    uint64_t dropped_source;   // an attachment's file could not be opened
    uint64_t lost_attachments; // those among dropped_disk
    uint64_t failures;         // how often `error` has been set
    Error error;               // the latest failure on the thread
} SpoolStatus;

// Blocks while it creates the file. NULL with ERROR_INPUT; a full disk shows only in the status.
Spool *spool_open(const char *path, SpoolOptions options, Error *error);

// Writes what is queued and the summary, gives the last status, and frees the spool. Fails with
// ERROR_INPUT if the file could not be finished. After `patience` seconds in which the queue has
// not moved, it stops waiting and counts the unwritten as dropped; the thread then cleans up if the
// disk ever answers.
bool spool_close(Spool *spool, double patience, SpoolStatus *status, Error *error);

// The id for its messages, or 0 if there is no room. Messages for 0 are dropped and counted.
uint16_t spool_add_channel(Spool *spool, const McapChannel *channel);

// Each is false if it was dropped at once. The file keeps their order.
bool spool_add_message(Spool *spool, const McapMessage *message);
bool spool_add_metadata(Spool *spool, const McapMetadata *metadata);

// `about` gives the name, media type and times. The thread reads the file, so it must stay there.
bool spool_attach_file(Spool *spool, const McapAttachment *about, const char *path);
// Takes `bytes` and frees them, even if they are dropped. Up to 1 GiB of these may be waiting.
bool spool_attach_owned(Spool *spool, const McapAttachment *about, void *bytes, size_t size);

// The exception: for a caller with no robot waiting, it blocks while the queue is over half full.
void spool_wait_for_room(const Spool *spool);

SpoolStatus spool_status(Spool *spool);

#endif
