// A bounded queue of the messages that wait for one peer. Private to this folder.
#ifndef GHOSTPOOL_LINK_QUEUE_H
#define GHOSTPOOL_LINK_QUEUE_H

#include "link/link.h"

// A zeroed one is empty.
typedef struct {
    size_t messages, bytes; // still to send
    size_t start, end;      // of the records in `storage`, each a uint32_t length and its bytes
    size_t front_sent;
    uint8_t storage[LINK_LARGEST_MESSAGE + sizeof(uint32_t)];
} LinkQueue;

bool link_queue_has_room(const LinkQueue *queue, size_t messages, size_t bytes);

// There must be room. An empty message is a barrier: nothing passes it until it is consumed.
void link_queue_push(LinkQueue *queue, const void *bytes, size_t size);

// What is left of the oldest message, which must exist.
const uint8_t *link_queue_front(const LinkQueue *queue, size_t *size);

// Marks some of it as sent, and removes it when nothing is left.
void link_queue_consume(LinkQueue *queue, size_t size);

bool link_queue_at_barrier(const LinkQueue *queue);
bool link_queue_can_send(const LinkQueue *queue);
void link_queue_clear(LinkQueue *queue);

#endif
