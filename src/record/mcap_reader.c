#include "record/mcap_reader.h"

#include "base/memory.h"
#include "record/mcap_index.h"
#include "record/mcap_scan.h"

#include <inttypes.h>
#include <string.h>

// One reading of the file, from its start or from a seek.
typedef struct {
    uint64_t position;
    McapCursor chunk; // the records not yet given
    uint64_t earliest, latest;
    bool seeking; // no message has been given since the seek
    bool intact;  // it began at the start, and has skipped nothing
    bool data_ended, ended;
    uint64_t crc_end;
    uint32_t crc;
    uint8_t told_of_channel[(UINT16_MAX + 1) / 8];
} Pass;

struct McapReader {
    char *path, *profile;
    McapScanner scanner;
    McapCatalog catalog;
    McapIndex index;
    Pass pass;
    Error note;
};

// As much of it as the file is long enough for.
static bool starts_with_magic(McapInput *input) {
    McapCursor start = mcap_input_view(input, 0, MCAP_MAGIC_SIZE);
    return memcmp(start.at, MCAP_MAGIC, start.left) == 0;
}

static bool has_header(McapReader *reader) {
    McapRecord record;
    return mcap_scan_record(&reader->scanner, MCAP_MAGIC_SIZE, &record) == MCAP_RECORD_GOOD &&
           record.frame.opcode == MCAP_OP_HEADER;
}

static void read_header(McapReader *reader) {
    if (!has_header(reader))
        return;
    McapCursor fields = mcap_input_view(&reader->scanner.input, MCAP_MAGIC_SIZE + MCAP_PREFIX_SIZE,
                                        MCAP_WINDOW_SIZE);
    McapCursor profile = mcap_take_array(&fields), library = mcap_take_array(&fields);
    reader->profile = string_format("%.*s", (int)profile.left, (const char *)profile.at);
    size_t length = strlen(MCAP_OUR_LIBRARY);
    reader->scanner.foreign =
        library.left < length || memcmp(library.at, MCAP_OUR_LIBRARY, length) != 0;
}

McapReader *mcap_reader_open(const char *path, Error *error) {
    McapReader *reader = memory_new(1, sizeof *reader);
    McapScanner *scanner = &reader->scanner;
    if (!mcap_scanner_open(scanner, path, error)) {
        free(reader);
        return NULL;
    }
    reader->path = string_copy(path);
    if (!starts_with_magic(&scanner->input) && !has_header(reader) &&
        mcap_scan_search(scanner, 0, scanner->limit) == scanner->limit) {
        error_set(error, ERROR_INPUT, "%s is not an MCAP file", path);
        mcap_reader_close(reader);
        return NULL;
    }
    read_header(reader);
    mcap_index_load(&reader->index, &scanner->input, &reader->catalog);
    if (reader->index.sound)
        scanner->limit = reader->index.summary_start;
    mcap_reader_seek(reader, 0);
    return reader;
}

void mcap_reader_close(McapReader *reader) {
    if (!reader)
        return;
    mcap_scanner_close(&reader->scanner);
    mcap_catalog_free(&reader->catalog);
    free(reader->path);
    free(reader->profile);
    free(reader);
}

// Gives the loss that `note` describes.
static void give_loss(McapReader *reader, McapItem *item, McapLossCause cause, uint64_t start,
                      uint64_t end) {
    error_prefix(&reader->note, "%s: ", reader->path);
    item->kind = MCAP_ITEM_LOSS;
    item->loss = (McapLoss){cause, start, end - start, reader->note.text};
    reader->pass.intact = false;
}

static void give_missing_tail(McapReader *reader, McapItem *item, uint64_t start) {
    uint64_t size = reader->scanner.input.size;
    error_set(&reader->note, ERROR_INPUT,
              "the tail is missing; everything up to byte %" PRIu64 " of %" PRIu64 " was read",
              start, size);
    give_loss(reader, item, MCAP_LOSS_TAIL, start, size);
    reader->pass.ended = true;
}

static void skip_damage(McapReader *reader, McapItem *item, const char *what, uint64_t resume) {
    uint64_t start = reader->pass.position;
    reader->pass.position = resume;
    if (resume == reader->scanner.input.size && !reader->index.has_footer) {
        give_missing_tail(reader, item, start);
        return;
    }
    error_set(&reader->note, ERROR_INPUT,
              "%s at byte %" PRIu64 " is damaged; %" PRIu64 " bytes were skipped", what, start,
              resume - start);
    give_loss(reader, item, MCAP_LOSS_DAMAGE, start, resume);
}

static void finish(McapReader *reader, McapItem *item) {
    uint64_t position = reader->pass.position;
    // Other programs may leave the Data End record out.
    bool end_is_lost = reader->pass.intact && !reader->pass.data_ended && !reader->scanner.foreign;
    reader->pass.ended = true;
    if (!reader->index.has_footer) {
        give_missing_tail(reader, item, position);
    } else if (!reader->index.sound || end_is_lost) {
        error_set(&reader->note, ERROR_INPUT, "the index at its end is damaged");
        give_loss(reader, item, MCAP_LOSS_SUMMARY, position, reader->scanner.input.size);
    }
}

static void read_magic(McapReader *reader, McapItem *item) {
    McapScanner *scanner = &reader->scanner;
    if (scanner->input.size < MCAP_MAGIC_SIZE)
        give_missing_tail(reader, item, 0);
    else if (starts_with_magic(&scanner->input))
        reader->pass.position = MCAP_MAGIC_SIZE;
    else
        skip_damage(reader, item, "the signature",
                    has_header(reader) ? MCAP_MAGIC_SIZE
                                       : mcap_scan_search(scanner, 0, scanner->limit));
}

static void read_message(McapReader *reader, McapCursor body, McapItem *item) {
    Pass *pass = &reader->pass;
    McapMessage *message = &item->message;
    message->channel = (uint16_t)mcap_take_number(&body, 2);
    message->sequence = (uint32_t)mcap_take_number(&body, 4);
    message->log_time = mcap_take_number(&body, 8);
    message->publish_time = mcap_take_number(&body, 8);
    message->data = body.at;
    message->size = body.left;
    if (message->log_time > pass->latest)
        pass->latest = message->log_time;
    if (message->log_time < pass->earliest)
        return;
    item->channel = mcap_catalog_channel(&reader->catalog, message->channel);
    uint8_t *told = &pass->told_of_channel[message->channel / 8];
    uint8_t bit = (uint8_t)(1 << message->channel % 8);
    if (item->channel) {
        item->kind = MCAP_ITEM_MESSAGE;
        pass->seeking = false;
    } else if (!(*told & bit)) {
        *told |= bit;
        error_set(&reader->note, ERROR_INPUT,
                  "the definition of channel %d is lost, so its messages were skipped",
                  message->channel);
        give_loss(reader, item, MCAP_LOSS_CHANNEL, pass->position, pass->position);
    }
}

// The records that may be either inside a chunk or outside.
static void read_content(McapReader *reader, McapOpcode opcode, McapCursor body, McapItem *item) {
    if (opcode == MCAP_OP_MESSAGE)
        read_message(reader, body, item);
    else if (opcode == MCAP_OP_SCHEMA || opcode == MCAP_OP_CHANNEL)
        mcap_catalog_add(&reader->catalog, opcode, body);
}

static void read_in_chunk(McapReader *reader, McapItem *item) {
    McapCursor *chunk = &reader->pass.chunk;
    McapOpcode opcode = (McapOpcode)mcap_take_number(chunk, 1);
    read_content(reader, opcode, mcap_take(chunk, mcap_take_number(chunk, 8)), item);
}

static void read_data_end(McapReader *reader, McapRecord *record, McapItem *item) {
    Pass *pass = &reader->pass;
    uint64_t crc = mcap_take_number(&record->body, 4);
    pass->data_ended = true;
    if (pass->intact && crc && crc != pass->crc) {
        error_set(&reader->note, ERROR_INPUT,
                  "its checksum is wrong, so something outside its chunks is damaged");
        give_loss(reader, item, MCAP_LOSS_CHECKSUM, pass->position, pass->position);
    }
}

static const char *record_name(const McapRecord *record) {
    _Static_assert(MCAP_LARGEST_CHUNK == 256 << 20, "the text below names it");
    return record->too_large                            ? "a chunk over the limit of 256 MiB"
           : record->frame.opcode == MCAP_OP_CHUNK      ? "a chunk"
           : record->frame.opcode == MCAP_OP_ATTACHMENT ? "an attachment"
                                                        : "a record";
}

static bool read_in_file(McapReader *reader, McapItem *item, Error *error) {
    Pass *pass = &reader->pass;
    McapScanner *scanner = &reader->scanner;
    if (pass->intact) {
        pass->crc = mcap_input_crc(&scanner->input, pass->crc, pass->crc_end, pass->position);
        pass->crc_end = pass->position;
    }
    mcap_index_mark(&reader->index, (McapMark){pass->position, pass->latest});
    McapRecord record = {0};
    McapVerdict verdict = mcap_scan_record(scanner, pass->position, &record);
    McapFrame frame = record.frame;
    if (verdict == MCAP_RECORD_LZ4)
        return FAIL(error, ERROR_INPUT,
                    "%s is compressed with lz4, which is not supported; `mcap compress` converts "
                    "it to zstd",
                    reader->path);
    if (verdict != MCAP_RECORD_GOOD) {
        skip_damage(reader, item, record_name(&record), mcap_scan_recover(scanner, frame, verdict));
        return true;
    }
    pass->position = frame.body + frame.length;
    if (frame.opcode == MCAP_OP_CHUNK) {
        pass->chunk = record.body;
    } else if (frame.opcode == MCAP_OP_DATA_END) {
        read_data_end(reader, &record, item);
    } else if (frame.opcode == MCAP_OP_ATTACHMENT && !pass->seeking) {
        item->kind = MCAP_ITEM_ATTACHMENT;
        item->attachment = record.attachment;
    } else if (frame.opcode == MCAP_OP_METADATA && !pass->seeking) {
        item->kind = MCAP_ITEM_METADATA;
        item->metadata = record.metadata;
    } else {
        read_content(reader, (McapOpcode)frame.opcode, record.body, item);
    }
    return true;
}

bool mcap_reader_next(McapReader *reader, McapItem *item, Error *error) {
    Pass *pass = &reader->pass;
    item->kind = MCAP_ITEM_END;
    while (item->kind == MCAP_ITEM_END && !pass->ended) {
        if (pass->chunk.left)
            read_in_chunk(reader, item);
        else if (pass->data_ended || pass->position >= reader->scanner.limit)
            finish(reader, item);
        else if (pass->position == 0)
            read_magic(reader, item);
        else if (!read_in_file(reader, item, error))
            return false;
    }
    return true;
}

void mcap_reader_seek(McapReader *reader, uint64_t time) {
    McapMark mark = {0};
    if (time)
        mark = mcap_index_find(&reader->index, &reader->scanner.input, time);
    reader->scanner.wasted = 0;
    reader->pass = (Pass){.position = mark.offset,
                          .earliest = time,
                          .latest = mark.latest,
                          .seeking = time > 0,
                          .intact = mark.offset == 0};
}

const McapChannel *mcap_reader_channel(const McapReader *reader, uint16_t id) {
    return mcap_catalog_channel(&reader->catalog, id);
}

const char *mcap_reader_profile(const McapReader *reader) {
    return reader->profile ? reader->profile : "";
}
