#include "mcap_sample.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "record/mcap_attachment.h"
#include "support/suite.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static const McapPair UNITS[] = {{"unit", "m"}, {"", ""}};
static const char SCENE[] = "format: 1\n";

const McapChannel SAMPLE_CHANNELS[3] = {
    {"/even", "raw", {"Range", "text", "double", 6}, UNITS, 2},
    {"/odd", "raw", {"Range", "text", "double", 6}, NULL, 0},
    {.topic = "/silent", .encoding = "json"},
};

uint64_t sample_time(uint32_t number) {
    return 1700000000000000000 + (uint64_t)number * 1000;
}

McapMessage sample_message(uint32_t number) {
    static uint64_t data[4];
    for (size_t i = 0; i < COUNT_OF(data); i++)
        data[i] = random_mix(number, i);
    return (McapMessage){.channel = (uint16_t)(1 + number % 2),
                         .sequence = number,
                         .log_time = sample_time(number),
                         .publish_time = sample_time(number) - 7,
                         .data = data,
                         .size = number % sizeof data};
}

McapWriter *sample_writer(const char *path, size_t chunk_size) {
    Error error;
    McapWriterOptions options = {.profile = "sample", .chunk_size = chunk_size};
    McapWriter *writer = mcap_writer_open(path, options, &error);
    ck_assert_ptr_nonnull(writer);
    for (size_t i = 0; i < COUNT_OF(SAMPLE_CHANNELS); i++)
        ck_assert_uint_eq(mcap_writer_add_channel(writer, &SAMPLE_CHANNELS[i], &error), i + 1);
    return writer;
}

void sample_add(McapWriter *writer, uint32_t first, uint32_t count) {
    Error error;
    for (uint32_t number = first; number < first + count; number++) {
        McapMessage message = sample_message(number);
        if (!mcap_writer_add_message(writer, &message, &error))
            ck_abort_msg("%s", error.text);
    }
}

McapBuffer load_file(const char *path) {
    Error error;
    McapBuffer file = {0};
    file.bytes = (uint8_t *)file_read(path, 1 << 28, &file.size, &error);
    ck_assert_ptr_nonnull(file.bytes);
    file.capacity = file.size;
    return file;
}

const SampleFile *sample_file(void) {
    static SampleFile sample;
    Error error;
    sample.path = scratch_path("sample.mcap");
    McapWriter *writer = sample_writer(sample.path, 0);
    ck_assert(mcap_writer_add_metadata(writer, &(McapMetadata){"trial", UNITS, 2}, &error));
    for (uint32_t i = 0; i < SAMPLE_CHUNKS; i++) {
        if (i == 2) {
            McapAttachment scene = {"scene", "text/yaml", 5, 6, sizeof SCENE, .data = SCENE};
            sample.attachment_start = mcap_writer_counts(writer).bytes;
            ck_assert(mcap_writer_add_attachment(writer, &scene, &error));
            sample.attachment_end = mcap_writer_counts(writer).bytes;
        }
        sample.chunk_start[i] = mcap_writer_counts(writer).bytes;
        sample_add(writer, i * MESSAGES_A_CHUNK, MESSAGES_A_CHUNK);
        ck_assert(mcap_writer_sync(writer, &error));
    }
    ck_assert(mcap_writer_close(writer, &error));
    sample.file = load_file(sample.path);
    for (size_t i = 0; i < SAMPLE_CHUNKS; i++) {
        McapCursor length = {.at = sample.file.bytes + sample.chunk_start[i] + 1, .left = 8};
        sample.chunk_end[i] = sample.chunk_start[i] + 9 + mcap_take_number(&length, 8);
    }
    return &sample;
}

// Check logs each passing assertion to a file, so these loops report only failures.
static void check_message(const McapItem *item, Contents *contents) {
    const McapMessage *got = &item->message;
    McapMessage want = sample_message(got->sequence);
    const McapChannel *channel = &SAMPLE_CHANNELS[want.channel - 1];
    if (got->log_time != want.log_time || got->publish_time != want.publish_time ||
        got->size != want.size || memcmp(got->data, want.data, want.size) != 0 ||
        strcmp(item->channel->topic, channel->topic) != 0 ||
        item->channel->pair_count != channel->pair_count || item->channel->schema.size != 6 ||
        memcmp(item->channel->schema.data, "double", 6) != 0 ||
        (contents->messages && got->sequence <= contents->last))
        ck_abort_msg("message %u is not as it was written", got->sequence);
    if (!contents->messages++)
        contents->first = got->sequence;
    contents->last = got->sequence;
    contents->numbers |= got->sequence < 64 ? (uint64_t)1 << got->sequence : 0;
}

static void check_attachment(const McapAttachment *attachment) {
    Error error;
    char *bytes = mcap_attachment_load(attachment, 100, &error);
    if (!bytes || strcmp(bytes, SCENE) != 0 || strcmp(attachment->name, "scene") != 0 ||
        strcmp(attachment->media_type, "text/yaml") != 0 || attachment->log_time != 5 ||
        attachment->create_time != 6)
        ck_abort_msg("the attachment is not as it was written");
    free(bytes);
}

Contents read_rest(McapReader *reader) {
    Contents contents = {0};
    Error error;
    for (McapItem item; mcap_reader_next(reader, &item, &error);) {
        if (item.kind == MCAP_ITEM_END)
            return contents;
        if (item.kind == MCAP_ITEM_MESSAGE)
            check_message(&item, &contents);
        if (item.kind == MCAP_ITEM_ATTACHMENT)
            check_attachment(&item.attachment);
        if (item.kind == MCAP_ITEM_LOSS) {
            contents.loss = (McapLoss){item.loss.cause, item.loss.offset, item.loss.size, NULL};
            snprintf(contents.loss_text, sizeof contents.loss_text, "%s", item.loss.text);
        }
        contents.attachments += item.kind == MCAP_ITEM_ATTACHMENT;
        contents.metadata += item.kind == MCAP_ITEM_METADATA;
        contents.losses += item.kind == MCAP_ITEM_LOSS;
    }
    ck_abort_msg("%s", error.text);
    return contents;
}

Contents read_path(const char *path) {
    Error error;
    McapReader *reader = mcap_reader_open(path, &error);
    ck_assert_msg(reader, "%s", error.text);
    Contents contents = read_rest(reader);
    mcap_reader_close(reader);
    return contents;
}

Contents read_bytes(const void *bytes, size_t size) {
    unlink(scratch_path("bytes.mcap")); // truncating it would wait for the disk
    return read_path(scratch_file("bytes.mcap", bytes, size));
}

void limit_file_size(size_t size) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}
