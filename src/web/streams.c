// Server-sent events, and the waiting that requests do without holding the thread.
#include "base/memory.h"
#include "web/front.h"

#include <string.h>

enum { BLOCK_SIZE = 16 << 10 };

void value_release(Value *value) {
    if (value && --value->references == 0)
        free(value);
}

static size_t count_unsent(const Front *front, const Value *value) {
    size_t count = 0;
    const Exchange *exchange = NULL;
    LIST_FOREACH(exchange, &front->exchanges, link)
    for (size_t i = 0; exchange->feed && exchange->sent < value->number && i < MOST_TOPICS; i++)
        count += exchange->feed->values[i] == value;
    return count;
}

void value_publish(Front *front, Value **place, const char *topic, const char *json) {
    size_t room = strlen(topic) + strlen(json) + sizeof "event: \ndata: \n\n";
    Value *value = memory_new(1, sizeof *value + room);
    value->references = 1;
    value->number = ++front->last_number;
    snprintf(value->topic, sizeof value->topic, "%s", topic);
    value->size = (size_t)snprintf(value->text, room, "event: %s\ndata: %s\n\n", topic, json);
    if (*place)
        front->drops[WEB_DROP_SKIPPED] += count_unsent(front, *place);
    value_release(*place);
    *place = value;
}

// The oldest first, so that no topic starves and each comes after those that it builds on.
static Value *next_value(const Exchange *exchange) {
    Value *next = exchange->visitor->status;
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the visitor holds a reference to its status
    if (next->number <= exchange->sent)
        next = NULL;
    for (size_t i = 0; exchange->feed && i < MOST_TOPICS && exchange->feed->values[i]; i++) {
        Value *value = exchange->feed->values[i];
        if (value->number > exchange->sent && (!next || value->number < next->number))
            next = value;
    }
    return next;
}

// A stream that nobody vouches for any longer ends, and the browser hears why when it asks again.
static bool has_lapsed(const Exchange *exchange) {
    const Front *front = exchange->front;
    const Visitor *visitor = exchange->visitor;
    return visitor->admission != ADMISSION_GRANTED ||
           front->now > visitor->judged + OWNER_SILENCE ||
           (exchange->feed && !visitor_find_world(front, visitor, exchange->feed->world));
}

void exchange_suspend(Exchange *exchange) {
    exchange->suspended = true;
    MHD_suspend_connection(exchange->connection);
}

static ssize_t fill_block(void *context, uint64_t position, char *block, size_t room) {
    (void)position;
    Exchange *exchange = context;
    if (has_lapsed(exchange))
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t filled = 0;
    while (filled < room) {
        if (!exchange->sending) {
            if (!(exchange->sending = next_value(exchange)))
                break;
            exchange->sending->references++;
            exchange->sent = exchange->sending->number;
            exchange->offset = 0;
        }
        size_t left = exchange->sending->size - exchange->offset;
        size_t taken = left < room - filled ? left : room - filled;
        memcpy(block + filled, exchange->sending->text + exchange->offset, taken);
        filled += taken;
        exchange->offset += taken;
        if (taken == left) {
            value_release(exchange->sending);
            exchange->sending = NULL;
        }
    }
    if (filled == 0)
        exchange_suspend(exchange);
    return (ssize_t)filled;
}

struct MHD_Response *stream_open(Exchange *exchange) {
    exchange->streaming = true;
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, fill_block, exchange,
                                             NULL);
}

void wake_exchanges(Front *front) {
    Exchange *exchange = NULL;
    LIST_FOREACH(exchange, &front->exchanges, link) {
        if (exchange->suspended &&
            (exchange->streaming ? next_value(exchange) || has_lapsed(exchange)
                                 : exchange->visitor->judged >= exchange->arrived ||
                                       front->now > exchange->arrived + OWNER_SILENCE)) {
            exchange->suspended = false;
            MHD_resume_connection(exchange->connection);
        }
    }
}
