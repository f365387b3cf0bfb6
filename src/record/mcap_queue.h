// The spool's queue: entries of any size, from one thread to one other, with no lock, allocation or
// system call.
#ifndef GHOSTPOOL_RECORD_MCAP_QUEUE_H
#define GHOSTPOOL_RECORD_MCAP_QUEUE_H

#include "record/mcap_bytes.h"

#include <stdatomic.h>

// The positions count bytes since it was made.
typedef struct {
    uint8_t *bytes;
    size_t capacity;
    uint64_t drafted;
    _Atomic uint64_t added, taken;
} McapQueue;

void mcap_queue_init(McapQueue *queue, size_t capacity);
void mcap_queue_free(McapQueue *queue);

// The adding thread begins an entry, which fails unless `spare` bytes would still be free; puts
// exactly `size` bytes; and commits it.
bool mcap_queue_begin(McapQueue *queue, size_t size, size_t spare);
void mcap_queue_put(McapQueue *queue, const void *bytes, size_t size);
void mcap_queue_commit(McapQueue *queue);

// The other thread replaces `entry` with the oldest one, if there is any.
bool mcap_queue_take(McapQueue *queue, McapBuffer *entry);

#endif
