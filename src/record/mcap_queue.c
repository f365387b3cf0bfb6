#include "record/mcap_queue.h"

#include "base/memory.h"

#include <string.h>

void mcap_queue_init(McapQueue *queue, size_t capacity) {
    *queue = (McapQueue){.bytes = memory_new(capacity, 1), .capacity = capacity};
    explicit_bzero(queue->bytes, capacity); // takes the page faults now, not in the loop
}

void mcap_queue_free(McapQueue *queue) {
    free(queue->bytes);
}

bool mcap_queue_begin(McapQueue *queue, size_t size, size_t spare) {
    uint64_t used = queue->drafted - atomic_load_explicit(&queue->taken, memory_order_acquire);
    if (size > queue->capacity || used + sizeof size + size + spare > queue->capacity)
        return false;
    mcap_queue_put(queue, &size, sizeof size);
    return true;
}

static size_t before_wrap(const McapQueue *queue, size_t start, size_t size) {
    return size < queue->capacity - start ? size : queue->capacity - start;
}

void mcap_queue_put(McapQueue *queue, const void *bytes, size_t size) {
    if (!size)
        return;
    size_t start = (size_t)(queue->drafted % queue->capacity);
    size_t first = before_wrap(queue, start, size);
    memcpy(queue->bytes + start, bytes, first);
    memcpy(queue->bytes, (const uint8_t *)bytes + first, size - first);
    queue->drafted += size;
}

void mcap_queue_commit(McapQueue *queue) {
    atomic_store_explicit(&queue->added, queue->drafted, memory_order_release);
}

static void copy_out(const McapQueue *queue, uint64_t position, void *bytes, size_t size) {
    size_t start = (size_t)(position % queue->capacity);
    size_t first = before_wrap(queue, start, size);
    memcpy(bytes, queue->bytes + start, first);
    memcpy((uint8_t *)bytes + first, queue->bytes, size - first);
}

bool mcap_queue_take(McapQueue *queue, McapBuffer *entry) {
    uint64_t position = atomic_load_explicit(&queue->taken, memory_order_relaxed);
    if (position == atomic_load_explicit(&queue->added, memory_order_acquire))
        return false;
    size_t size = 0;
    copy_out(queue, position, &size, sizeof size);
    entry->size = 0;
    copy_out(queue, position + sizeof size, mcap_extend(entry, size), size);
    atomic_store_explicit(&queue->taken, position + sizeof size + size, memory_order_release);
    return true;
}
