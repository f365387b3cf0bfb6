#include "link/queue.h"

#include <assert.h>
#include <string.h>

enum { HEADER = sizeof(uint32_t) };

static size_t front_length(const LinkQueue *queue) {
    uint32_t length = 0;
    memcpy(&length, queue->storage + queue->start, HEADER);
    return length;
}

bool link_queue_has_room(const LinkQueue *queue, size_t messages, size_t bytes) {
    return queue->end - queue->start + messages * HEADER + bytes <= sizeof queue->storage;
}

void link_queue_push(LinkQueue *queue, const void *bytes, size_t size) {
    assert(link_queue_has_room(queue, 1, size));
    if (queue->end + HEADER + size > sizeof queue->storage) {
        memmove(queue->storage, queue->storage + queue->start, queue->end - queue->start);
        queue->end -= queue->start;
        queue->start = 0;
    }
    uint32_t length = (uint32_t)size;
    memcpy(queue->storage + queue->end, &length, HEADER);
    memcpy(queue->storage + queue->end + HEADER, bytes, size);
    queue->end += HEADER + size;
    queue->messages++;
    queue->bytes += size;
}

const uint8_t *link_queue_front(const LinkQueue *queue, size_t *size) {
    assert(queue->messages > 0);
    *size = front_length(queue) - queue->front_sent;
    return queue->storage + queue->start + HEADER + queue->front_sent;
}

void link_queue_consume(LinkQueue *queue, size_t size) {
    queue->bytes -= size;
    queue->front_sent += size;
    if (queue->front_sent < front_length(queue))
        return;
    queue->start += HEADER + queue->front_sent;
    queue->front_sent = 0;
    if (--queue->messages == 0)
        link_queue_clear(queue);
}

bool link_queue_at_barrier(const LinkQueue *queue) {
    return queue->messages > 0 && front_length(queue) == 0;
}

bool link_queue_can_send(const LinkQueue *queue) {
    return queue->messages > 0 && front_length(queue) > 0;
}

void link_queue_clear(LinkQueue *queue) {
    queue->messages = queue->bytes = queue->start = queue->end = queue->front_sent = 0;
}
