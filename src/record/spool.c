#include "record/spool.h"

#include "base/clock.h"
#include "base/memory.h"
#include "record/mcap_attachment.h"
#include "record/mcap_queue.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { USUAL_QUEUE_SIZE = 8 << 20, MOST_OWNED_BYTES = 1 << 30, MOST_TEXTS = 4 };

// Seconds. The sync comes a little early, to leave time for the write.
static const double DRAIN_PERIOD = 0.05, SYNC_PERIOD = 0.9;

typedef enum { ENTRY_MESSAGE, ENTRY_CHANNEL, ENTRY_METADATA, ENTRY_FILE, ENTRY_OWNED } EntryKind;

// In the queue, its texts follow it, then its pairs, then its data.
typedef struct {
    EntryKind kind;
    uint32_t sequence;
    uint16_t channel;
    bool has_schema;
    uint8_t text_count;
    size_t pair_count;
    uint64_t log_time, other_time;
    void *owned;
    size_t size; // of the data, or of what it owns
} Entry;

typedef struct {
    SpoolStatus status;
    uint64_t settled; // messages, attachments and metadata that were written or dropped
} Progress;

struct Spool {
    McapQueue queue;
    pthread_t thread;
    int wake, ended; // eventfds, used only for closing
    atomic_bool closing;
    atomic_int holders; // the last of the caller and the thread frees the spool
    atomic_size_t owned_bytes;
    pthread_mutex_t lock; // guards the next two; the caller only ever tries it while running
    Progress published;
    enum { RUNNING, FINISHED, UNFINISHED } outcome;

    // The caller's.
    Progress seen;
    uint64_t queued, dropped;
    uint16_t channel_count;

    // The thread's.
    McapWriter *writer;
    Progress progress;
    uint64_t others_written, others_lost; // attachments and metadata
    bool channels_refused;
};

static void release(Spool *spool) {
    if (atomic_fetch_sub(&spool->holders, 1) > 1)
        return;
    close(spool->wake);
    close(spool->ended);
    pthread_mutex_destroy(&spool->lock);
    mcap_queue_free(&spool->queue);
    free(spool);
}

static const char *next_text(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

static bool write_channel(Spool *spool, const McapChannel *channel, Error *error) {
    // After one refusal, the writer's ids would no longer be the ones that the caller was given.
    if (spool->channels_refused)
        return FAIL(error, ERROR_INPUT, "the recording has no room for another channel");
    spool->channels_refused = !mcap_writer_add_channel(spool->writer, channel, error);
    return !spool->channels_refused;
}

static bool count_other(Spool *spool, bool written) {
    ++*(written ? &spool->others_written : &spool->others_lost);
    return written;
}

static bool write_attachment(Spool *spool, const Entry *entry, const char *const *texts,
                             Error *error) {
    McapAttachment attachment = {.name = texts[0],
                                 .media_type = texts[1],
                                 .log_time = entry->log_time,
                                 .create_time = entry->other_time,
                                 .size = entry->size,
                                 .data = entry->owned};
    if (entry->kind == ENTRY_FILE && !mcap_attachment_open(&attachment, texts[2], error)) {
        spool->progress.status.dropped_source++;
        return false;
    }
    bool written = mcap_writer_add_attachment(spool->writer, &attachment, error);
    if (entry->kind == ENTRY_FILE)
        close(attachment.descriptor);
    spool->progress.status.lost_attachments += !written;
    free(entry->owned);
    spool->owned_bytes -= entry->size;
    return count_other(spool, written);
}

static bool write_entry(Spool *spool, const McapBuffer *bytes, Error *error) {
    Entry entry;
    memcpy(&entry, bytes->bytes, sizeof entry);
    const char *at = (const char *)bytes->bytes + sizeof entry, *texts[MOST_TEXTS] = {0};
    if (entry.kind == ENTRY_MESSAGE) {
        McapMessage message = {entry.channel, entry.sequence, entry.log_time, entry.other_time, at,
                               entry.size};
        return mcap_writer_add_message(spool->writer, &message, error);
    }
    for (size_t i = 0; i < entry.text_count; i++)
        texts[i] = next_text(&at);
    if (entry.kind == ENTRY_FILE || entry.kind == ENTRY_OWNED)
        return write_attachment(spool, &entry, texts, error);
    McapPair *pairs = memory_new(entry.pair_count, sizeof *pairs);
    for (size_t i = 0; i < entry.pair_count; i++) {
        pairs[i].key = next_text(&at);
        pairs[i].value = next_text(&at);
    }
    McapSchema schema = {entry.has_schema ? texts[2] : NULL, texts[3], at, entry.size};
    McapChannel channel = {texts[0], texts[1], schema, pairs, entry.pair_count};
    McapMetadata metadata = {texts[0], pairs, entry.pair_count};
    bool done = entry.kind == ENTRY_CHANNEL
                    ? write_channel(spool, &channel, error)
                    : count_other(spool, mcap_writer_add_metadata(spool->writer, &metadata, error));
    free(pairs);
    return done;
}

// `step_worked` is of the step just taken, which set the status's error if not.
static void publish(Spool *spool, bool step_worked) {
    SpoolStatus *status = &spool->progress.status;
    McapWriterCounts counts = mcap_writer_counts(spool->writer);
    if (step_worked && counts.bytes == status->bytes)
        return;
    status->failures += !step_worked;
    status->messages = counts.messages;
    status->bytes = counts.bytes;
    status->dropped_disk = counts.lost_messages + spool->others_lost;
    spool->progress.settled =
        counts.messages + spool->others_written + status->dropped_disk + status->dropped_source;
    pthread_mutex_lock(&spool->lock);
    spool->published = spool->progress;
    pthread_mutex_unlock(&spool->lock);
}

static void write_until_closed(Spool *spool) {
    Error *error = &spool->progress.status.error;
    McapBuffer entry = {0};
    for (double sync_time = 0;;) {
        bool closing = spool->closing; // read first, so that nothing added before it is missed
        bool took = mcap_queue_take(&spool->queue, &entry);
        if (took)
            publish(spool, write_entry(spool, &entry, error));
        double now = clock_now();
        // When due it first empties the queue, unless that is taking long.
        if (now >= sync_time + (took ? DRAIN_PERIOD : 0) || (closing && !took)) {
            publish(spool, mcap_writer_sync(spool->writer, error));
            sync_time = now + SYNC_PERIOD;
            if (clock_now() > sync_time) // a slow disk must not be left with only syncs to do
                sync_time = clock_now() + SYNC_PERIOD;
        }
        if (took)
            continue;
        if (closing)
            break;
        struct pollfd wake = {.fd = spool->wake, .events = POLLIN};
        clock_poll_until(&wake, 1, now + DRAIN_PERIOD < sync_time ? now + DRAIN_PERIOD : sync_time);
    }
    free(entry.bytes);
}

static void *run(void *context) {
    Spool *spool = context;
    write_until_closed(spool);
    bool finished = mcap_writer_close(spool->writer, &spool->progress.status.error);
    spool->progress.status.failures += !finished;
    pthread_mutex_lock(&spool->lock);
    spool->published = spool->progress;
    spool->outcome = finished ? FINISHED : UNFINISHED;
    pthread_mutex_unlock(&spool->lock);
    eventfd_write(spool->ended, 1);
    release(spool);
    return NULL;
}

// With signals blocked, a file-size limit or a broken pipe is an error and not the program's end.
static int start_thread(Spool *spool) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&spool->thread, NULL, run, spool);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

Spool *spool_open(const char *path, SpoolOptions options, Error *error) {
    McapWriter *writer = mcap_writer_open(path, options.file, error);
    if (!writer)
        return NULL;
    Spool *spool = memory_new(1, sizeof *spool);
    spool->writer = writer;
    spool->holders = 2;
    mcap_queue_init(&spool->queue, options.queue_size ? options.queue_size : USUAL_QUEUE_SIZE);
    pthread_mutex_init(&spool->lock, NULL);
    spool->wake = eventfd(0, EFD_CLOEXEC);
    spool->ended = eventfd(0, EFD_CLOEXEC);
    int failure = spool->wake < 0 || spool->ended < 0 ? errno : start_thread(spool);
    if (!failure)
        return spool;
    mcap_writer_close(writer, error);
    error_set(error, ERROR_INPUT, "cannot record to %s: %s", path, strerror(failure));
    spool->holders = 1;
    release(spool);
    return NULL;
}

static void wait_for_end(const Spool *spool, double patience) {
    struct pollfd ended = {.fd = spool->ended, .events = POLLIN};
    for (uint64_t taken = UINT64_MAX; !ended.revents && taken != spool->queue.taken;) {
        taken = spool->queue.taken;
        double deadline = clock_now() + patience;
        while (clock_poll_until(&ended, 1, deadline) < 0 && errno == EINTR)
            continue;
    }
}

bool spool_close(Spool *spool, double patience, SpoolStatus *status, Error *error) {
    spool->closing = true;
    eventfd_write(spool->wake, 1);
    wait_for_end(spool, patience);
    pthread_mutex_lock(&spool->lock);
    *status = spool->published.status;
    status->dropped_queue = spool->dropped + spool->queued - spool->published.settled;
    bool stuck = spool->outcome == RUNNING, finished = spool->outcome == FINISHED;
    pthread_mutex_unlock(&spool->lock);
    if (stuck) {
        pthread_detach(spool->thread);
        error_set(error, ERROR_INPUT,
                  "the disk did not answer within %g s, so the recording's tail is missing",
                  patience);
    } else {
        pthread_join(spool->thread, NULL);
        if (!finished)
            *error = status->error;
    }
    release(spool);
    return finished;
}

SpoolStatus spool_status(Spool *spool) {
    if (pthread_mutex_trylock(&spool->lock) == 0) { // else the last one will do
        spool->seen = spool->published;
        pthread_mutex_unlock(&spool->lock);
    }
    spool->seen.status.dropped_queue = spool->dropped;
    return spool->seen.status;
}

void spool_wait_for_room(const Spool *spool) {
    const McapQueue *queue = &spool->queue;
    while (queue->added - queue->taken > queue->capacity / 2)
        clock_sleep_until(clock_now() + 0.002);
}

static size_t text_size(const char *text) {
    return text ? strlen(text) + 1 : 1;
}

static void put_text(McapQueue *queue, const char *text) {
    mcap_queue_put(queue, text ? text : "", text_size(text));
}

static bool enqueue(Spool *spool, const Entry *entry, const char *const *texts,
                    const McapPair *pairs, const void *data) {
    McapQueue *queue = &spool->queue;
    size_t data_size = entry->kind == ENTRY_OWNED ? 0 : entry->size;
    size_t size = sizeof *entry + data_size;
    for (size_t i = 0; i < entry->text_count; i++)
        size += text_size(texts[i]);
    for (size_t i = 0; i < entry->pair_count; i++)
        size += text_size(pairs[i].key) + text_size(pairs[i].value);
    if (!mcap_queue_begin(queue, size, entry->kind == ENTRY_MESSAGE ? queue->capacity / 8 : 0))
        return false;
    mcap_queue_put(queue, entry, sizeof *entry);
    for (size_t i = 0; i < entry->text_count; i++)
        put_text(queue, texts[i]);
    for (size_t i = 0; i < entry->pair_count; i++) {
        put_text(queue, pairs[i].key);
        put_text(queue, pairs[i].value);
    }
    mcap_queue_put(queue, data, data_size);
    mcap_queue_commit(queue);
    return true;
}

static bool count_added(Spool *spool, bool queued) {
    ++*(queued ? &spool->queued : &spool->dropped);
    return queued;
}

uint16_t spool_add_channel(Spool *spool, const McapChannel *channel) {
    const McapSchema *schema = &channel->schema;
    const char *texts[] = {channel->topic, channel->encoding, schema->name, schema->encoding};
    Entry entry = {.kind = ENTRY_CHANNEL,
                   .has_schema = schema->name != NULL,
                   .text_count = COUNT_OF(texts),
                   .pair_count = channel->pair_count,
                   .size = schema->size};
    if (spool->channel_count == UINT16_MAX ||
        !enqueue(spool, &entry, texts, channel->pairs, schema->data))
        return 0;
    return ++spool->channel_count;
}

bool spool_add_message(Spool *spool, const McapMessage *message) {
    Entry entry = {.kind = ENTRY_MESSAGE,
                   .channel = message->channel,
                   .sequence = message->sequence,
                   .log_time = message->log_time,
                   .other_time = message->publish_time,
                   .size = message->size};
    return count_added(spool, entry.channel && enqueue(spool, &entry, NULL, NULL, message->data));
}

bool spool_add_metadata(Spool *spool, const McapMetadata *metadata) {
    Entry entry = {.kind = ENTRY_METADATA, .text_count = 1, .pair_count = metadata->pair_count};
    return count_added(spool, enqueue(spool, &entry, &metadata->name, metadata->pairs, NULL));
}

static bool enqueue_attachment(Spool *spool, Entry entry, const McapAttachment *about,
                               const char *path) {
    const char *texts[] = {about->name, about->media_type, path};
    entry.text_count = COUNT_OF(texts);
    entry.log_time = about->log_time;
    entry.other_time = about->create_time;
    return enqueue(spool, &entry, texts, NULL, NULL);
}

bool spool_attach_file(Spool *spool, const McapAttachment *about, const char *path) {
    return count_added(spool, enqueue_attachment(spool, (Entry){.kind = ENTRY_FILE}, about, path));
}

bool spool_attach_owned(Spool *spool, const McapAttachment *about, void *bytes, size_t size) {
    Entry entry = {.kind = ENTRY_OWNED, .owned = bytes, .size = size};
    bool queued = atomic_fetch_add(&spool->owned_bytes, size) + size <= MOST_OWNED_BYTES &&
                  enqueue_attachment(spool, entry, about, NULL);
    if (!queued) {
        spool->owned_bytes -= size;
        free(bytes);
    }
    return count_added(spool, queued);
}
