#include "record/mcap_writer.h"

#include "base/memory.h"
#include "base/version.h"
#include "record/mcap_attachment.h"
#include "record/mcap_output.h"
#include "record/mcap_summary.h"

#include <string.h>
#include <zstd.h>

enum { USUAL_CHUNK_SIZE = 1 << 20, LARGEST_CHUNK_SIZE = 64 << 20, INDEX_ENTRY_SIZE = 16 };

// A schema or a channel.
typedef struct {
    size_t start, size; // of its record, in the summary
    uint64_t chunk;     // the number of the last chunk that it was put in
    uint16_t schema;    // a channel's
    McapBuffer index;   // of a channel's messages in the open chunk
} Definition;

struct McapWriter {
    McapOutput output;
    McapSummary summary;
    McapBuffer header; // empty once it is written
    Definition *schemas, *channels;
    size_t schema_capacity, channel_capacity, count_capacity;
    McapBuffer chunk;
    McapSpan chunk_messages;
    uint64_t chunk_number;
    size_t chunk_size;
    McapBuffer packed, record; // scratch
    ZSTD_CCtx *zstd;
    uint64_t lost_messages;
};

McapWriter *mcap_writer_open(const char *path, McapWriterOptions options, Error *error) {
    McapOutput output;
    if (options.descriptor)
        mcap_output_adopt(&output, path, options.descriptor);
    else if (!mcap_output_open(&output, path, options.overwrite, error))
        return NULL;
    McapWriter *writer = memory_new(1, sizeof *writer);
    writer->output = output;
    writer->chunk_number = 1;
    writer->chunk_size = options.chunk_size ? options.chunk_size : USUAL_CHUNK_SIZE;
    if (writer->chunk_size > LARGEST_CHUNK_SIZE)
        writer->chunk_size = LARGEST_CHUNK_SIZE;
    writer->zstd = memory_checked(ZSTD_createCCtx());
    mcap_put(&writer->header, MCAP_MAGIC, MCAP_MAGIC_SIZE);
    size_t mark = mcap_begin_record(&writer->header, MCAP_OP_HEADER);
    mcap_put_text(&writer->header, options.profile);
    mcap_put_text(&writer->header, MCAP_OUR_LIBRARY GHOSTPOOL_VERSION);
    mcap_end_record(&writer->header, mark);
    return writer;
}

static McapBuffer *fresh_record(McapWriter *writer) {
    writer->record.size = 0;
    return &writer->record;
}

static bool write_whole(McapWriter *writer, const McapBuffer *records, Error *error) {
    if (!mcap_output_add(&writer->output, records->bytes, records->size, error))
        return false;
    mcap_output_keep(&writer->output);
    return true;
}

static bool write_header(McapWriter *writer, Error *error) {
    if (writer->header.size && !write_whole(writer, &writer->header, error))
        return false;
    writer->header.size = 0;
    return true;
}

// Keeps a record whose body is the next id and then `fields`. Returns that id, or 0.
static uint16_t define(McapSummary *summary, McapOpcode opcode, const McapBuffer *fields,
                       Definition *definitions) {
    McapGroup *group = opcode == MCAP_OP_SCHEMA ? &summary->schemas : &summary->channels;
    size_t size = MCAP_PREFIX_SIZE + 2 + fields->size;
    size_t used = summary->schemas.records.size + summary->channels.records.size;
    if (group->count == UINT16_MAX || used + size > MCAP_LARGEST_CATALOG)
        return 0;
    definitions[group->count++] = (Definition){.start = group->records.size, .size = size};
    size_t mark = mcap_begin_record(&group->records, opcode);
    mcap_put_number(&group->records, group->count, 2);
    mcap_put(&group->records, fields->bytes, fields->size);
    mcap_end_record(&group->records, mark);
    return (uint16_t)group->count;
}

static uint16_t find_or_define_schema(McapWriter *writer, const McapSchema *schema) {
    McapBuffer *fields = fresh_record(writer);
    mcap_put_text(fields, schema->name);
    mcap_put_text(fields, schema->encoding);
    mcap_put_number(fields, schema->size, 4);
    mcap_put(fields, schema->data, schema->size);
    const McapGroup *known = &writer->summary.schemas;
    for (size_t i = 0, skip = MCAP_PREFIX_SIZE + 2; i < known->count; i++) {
        const uint8_t *known_fields = known->records.bytes + writer->schemas[i].start + skip;
        if (writer->schemas[i].size == skip + fields->size &&
            memcmp(known_fields, fields->bytes, fields->size) == 0)
            return (uint16_t)(i + 1);
    }
    writer->schemas = memory_reserve(writer->schemas, &writer->schema_capacity, known->count + 1,
                                     sizeof *writer->schemas);
    return define(&writer->summary, MCAP_OP_SCHEMA, fields, writer->schemas);
}

static uint16_t define_channel(McapWriter *writer, const McapChannel *channel, uint16_t schema) {
    McapSummary *summary = &writer->summary;
    size_t count = summary->channels.count + 1;
    writer->channels =
        memory_reserve(writer->channels, &writer->channel_capacity, count, sizeof(Definition));
    summary->channel_messages =
        memory_reserve(summary->channel_messages, &writer->count_capacity, count, sizeof(uint64_t));
    McapBuffer *fields = fresh_record(writer);
    mcap_put_number(fields, schema, 2);
    mcap_put_text(fields, channel->topic);
    mcap_put_text(fields, channel->encoding);
    mcap_put_pairs(fields, channel->pairs, channel->pair_count);
    uint16_t id = define(summary, MCAP_OP_CHANNEL, fields, writer->channels);
    if (id)
        writer->channels[id - 1].schema = schema;
    return id;
}

uint16_t mcap_writer_add_channel(McapWriter *writer, const McapChannel *channel, Error *error) {
    uint16_t schema = channel->schema.name ? find_or_define_schema(writer, &channel->schema) : 0;
    uint16_t id = schema || !channel->schema.name ? define_channel(writer, channel, schema) : 0;
    if (!id)
        error_set(error, ERROR_INPUT, "%s has no room for another channel", writer->output.path);
    return id;
}

static void repeat_once(McapWriter *writer, const McapGroup *group, Definition *definition) {
    if (definition->chunk != writer->chunk_number)
        mcap_put(&writer->chunk, group->records.bytes + definition->start, definition->size);
    definition->chunk = writer->chunk_number;
}

static void define_in_chunk(McapWriter *writer, Definition *channel) {
    if (channel->schema)
        repeat_once(writer, &writer->summary.schemas, &writer->schemas[channel->schema - 1]);
    repeat_once(writer, &writer->summary.channels, channel);
}

static void encode_chunk(McapWriter *writer, McapBuffer *out) {
    const McapBuffer *chunk = &writer->chunk;
    size_t room = ZSTD_compressBound(chunk->size);
    writer->packed.size = 0;
    uint8_t *packed = mcap_extend(&writer->packed, room);
    size_t size = ZSTD_compressCCtx(writer->zstd, packed, room, chunk->bytes, chunk->size, 1);
    memory_checked(ZSTD_isError(size) ? NULL : packed); // given room, only memory can fail it
    writer->packed.size = size;

    size_t mark = mcap_begin_record(out, MCAP_OP_CHUNK);
    mcap_put_number(out, writer->chunk_messages.start, 8);
    mcap_put_number(out, writer->chunk_messages.end, 8);
    mcap_put_number(out, chunk->size, 8);
    mcap_put_number(out, mcap_crc(0, chunk->bytes, chunk->size), 4);
    mcap_put_text(out, "zstd");
    mcap_put_number(out, size, 8);
    mcap_put(out, packed, size);
    mcap_end_record(out, mark);
}

// Adds the message indexes after the chunk in `out`, and describes both in `entry`.
static void encode_indexes(const McapWriter *writer, McapBuffer *out, McapBuffer *entry) {
    size_t chunk_length = out->size;
    size_t entry_mark = mcap_begin_record(entry, MCAP_OP_CHUNK_INDEX);
    mcap_put_number(entry, writer->chunk_messages.start, 8);
    mcap_put_number(entry, writer->chunk_messages.end, 8);
    mcap_put_number(entry, writer->output.size, 8);
    mcap_put_number(entry, chunk_length, 8);
    size_t offsets = mcap_begin_array(entry);
    for (size_t i = 0; i < writer->summary.channels.count; i++) {
        const McapBuffer *index = &writer->channels[i].index;
        if (!index->size)
            continue;
        mcap_put_number(entry, i + 1, 2);
        mcap_put_number(entry, writer->output.size + out->size, 8);
        size_t mark = mcap_begin_record(out, MCAP_OP_MESSAGE_INDEX);
        mcap_put_number(out, i + 1, 2);
        mcap_put_number(out, index->size, 4);
        mcap_put(out, index->bytes, index->size);
        mcap_end_record(out, mark);
    }
    mcap_end_array(entry, offsets);
    mcap_put_number(entry, out->size - chunk_length, 8);
    mcap_put_text(entry, "zstd");
    mcap_put_number(entry, writer->packed.size, 8);
    mcap_put_number(entry, writer->chunk.size, 8);
    mcap_end_record(entry, entry_mark);
}

static bool write_chunk(McapWriter *writer, Error *error) {
    McapSummary *summary = &writer->summary;
    McapBuffer *out = fresh_record(writer);
    size_t entries_size = summary->chunks.records.size;
    encode_chunk(writer, out);
    encode_indexes(writer, out, &summary->chunks.records);
    if (!write_whole(writer, out, error)) {
        summary->chunks.records.size = entries_size;
        return false;
    }
    summary->chunks.count++;
    mcap_span_join(&summary->messages, writer->chunk_messages);
    for (size_t i = 0; i < summary->channels.count; i++)
        summary->channel_messages[i] += writer->channels[i].index.size / INDEX_ENTRY_SIZE;
    return true;
}

static bool close_chunk(McapWriter *writer, Error *error) {
    bool done = write_header(writer, error) && (!writer->chunk.size || write_chunk(writer, error));
    if (!done)
        writer->lost_messages += writer->chunk_messages.count;
    for (size_t i = 0; i < writer->summary.channels.count; i++)
        writer->channels[i].index.size = 0;
    writer->chunk.size = 0;
    writer->chunk_messages = (McapSpan){0};
    writer->chunk_number++;
    return done;
}

bool mcap_writer_add_message(McapWriter *writer, const McapMessage *message, Error *error) {
    bool known = message->channel && message->channel <= writer->summary.channels.count;
    if (!known || message->size > MCAP_LARGEST_MESSAGE) {
        writer->lost_messages++;
        return FAIL(error, ERROR_INPUT, "a message for %s %s", writer->output.path,
                    known ? "is too large" : "has no channel");
    }
    Definition *channel = &writer->channels[message->channel - 1];
    McapBuffer *chunk = &writer->chunk;
    define_in_chunk(writer, channel);
    mcap_put_number(&channel->index, message->log_time, 8);
    mcap_put_number(&channel->index, chunk->size, 8);
    size_t mark = mcap_begin_record(chunk, MCAP_OP_MESSAGE);
    mcap_put_number(chunk, message->channel, 2);
    mcap_put_number(chunk, message->sequence, 4);
    mcap_put_number(chunk, message->log_time, 8);
    mcap_put_number(chunk, message->publish_time, 8);
    mcap_put(chunk, message->data, message->size);
    mcap_end_record(chunk, mark);
    mcap_span_join(&writer->chunk_messages, (McapSpan){1, message->log_time, message->log_time});
    return chunk->size < writer->chunk_size || close_chunk(writer, error);
}

// Adds the data and then the CRC, which goes on from `crc`.
static bool write_attachment_data(McapWriter *writer, const McapAttachment *attachment,
                                  uint32_t crc, Error *error) {
    uint8_t piece[65536];
    for (uint64_t done = 0; done < attachment->size; done += sizeof piece) {
        uint64_t left = attachment->size - done;
        size_t size = left < sizeof piece ? (size_t)left : sizeof piece;
        if (!mcap_attachment_read(attachment, done, piece, size, error)) {
            mcap_output_take_back(&writer->output);
            return false;
        }
        if (!mcap_output_add(&writer->output, piece, size, error))
            return false;
        crc = mcap_crc(crc, piece, size);
    }
    mcap_put_number(fresh_record(writer), crc, 4);
    return write_whole(writer, &writer->record, error);
}

// Starts the summary's entry for the record that was written from `start` on.
static size_t begin_entry(McapWriter *writer, McapGroup *group, McapOpcode opcode, uint64_t start) {
    size_t mark = mcap_begin_record(&group->records, opcode);
    mcap_put_number(&group->records, start, 8);
    mcap_put_number(&group->records, writer->output.size - start, 8);
    group->count++;
    return mark;
}

bool mcap_writer_add_attachment(McapWriter *writer, const McapAttachment *attachment,
                                Error *error) {
    if (!close_chunk(writer, error))
        return false;
    McapBuffer *head = &writer->packed, *prefix = fresh_record(writer);
    head->size = 0;
    mcap_put_number(head, attachment->log_time, 8);
    mcap_put_number(head, attachment->create_time, 8);
    mcap_put_text(head, attachment->name);
    mcap_put_text(head, attachment->media_type);
    mcap_put_number(head, attachment->size, 8);
    if (head->size > MCAP_LARGEST_ATTACHMENT_HEAD)
        return FAIL(error, ERROR_INPUT, "an attachment's name is too long for %s",
                    writer->output.path);
    mcap_put_number(prefix, MCAP_OP_ATTACHMENT, 1);
    mcap_put_number(prefix, head->size + attachment->size + 4, 8);
    mcap_put(prefix, head->bytes, head->size);
    uint64_t start = writer->output.size;
    if (!mcap_output_add(&writer->output, prefix->bytes, prefix->size, error) ||
        !write_attachment_data(writer, attachment, mcap_crc(0, head->bytes, head->size), error))
        return false;

    McapGroup *group = &writer->summary.attachments;
    size_t mark = begin_entry(writer, group, MCAP_OP_ATTACHMENT_INDEX, start);
    mcap_put_number(&group->records, attachment->log_time, 8);
    mcap_put_number(&group->records, attachment->create_time, 8);
    mcap_put_number(&group->records, attachment->size, 8);
    mcap_put_text(&group->records, attachment->name);
    mcap_put_text(&group->records, attachment->media_type);
    mcap_end_record(&group->records, mark);
    return true;
}

bool mcap_writer_add_metadata(McapWriter *writer, const McapMetadata *metadata, Error *error) {
    if (!close_chunk(writer, error))
        return false;
    McapBuffer *out = fresh_record(writer);
    size_t mark = mcap_begin_record(out, MCAP_OP_METADATA);
    mcap_put_text(out, metadata->name);
    mcap_put_pairs(out, metadata->pairs, metadata->pair_count);
    mcap_end_record(out, mark);
    if (out->size - mark > MCAP_LARGEST_METADATA)
        return FAIL(error, ERROR_INPUT, "metadata is too large for %s", writer->output.path);
    uint64_t start = writer->output.size;
    if (!write_whole(writer, out, error))
        return false;

    McapGroup *group = &writer->summary.metadata;
    mark = begin_entry(writer, group, MCAP_OP_METADATA_INDEX, start);
    mcap_put_text(&group->records, metadata->name);
    mcap_end_record(&group->records, mark);
    return true;
}

bool mcap_writer_sync(McapWriter *writer, Error *error) {
    bool closed = close_chunk(writer, error);
    return mcap_output_sync(&writer->output, error) && closed;
}

McapWriterCounts mcap_writer_counts(const McapWriter *writer) {
    return (McapWriterCounts){.messages = writer->summary.messages.count,
                              .bytes = writer->output.kept_size,
                              .lost_messages = writer->lost_messages};
}

static bool write_tail(McapWriter *writer, Error *error) {
    if (!write_header(writer, error))
        return false;
    // The summary may only repeat what the data has, so silent channels are put there first.
    for (size_t i = 0; i < writer->summary.channels.count; i++)
        if (!writer->summary.channel_messages[i])
            define_in_chunk(writer, &writer->channels[i]);
    if (!write_whole(writer, &writer->chunk, error))
        return false;
    McapBuffer *tail = fresh_record(writer);
    mcap_summary_encode(&writer->summary, writer->output.size, writer->output.crc, tail);
    return write_whole(writer, tail, error);
}

bool mcap_writer_close(McapWriter *writer, Error *error) {
    bool done = close_chunk(writer, error);
    done = write_tail(writer, error) && done;
    done = mcap_output_sync(&writer->output, error) && done;
    mcap_output_close(&writer->output);
    for (size_t i = 0; i < writer->summary.channels.count; i++)
        free(writer->channels[i].index.bytes);
    mcap_summary_free(&writer->summary);
    ZSTD_freeCCtx(writer->zstd);
    free(writer->schemas);
    free(writer->channels);
    free(writer->header.bytes);
    free(writer->chunk.bytes);
    free(writer->packed.bytes);
    free(writer->record.bytes);
    free(writer);
    return done;
}
