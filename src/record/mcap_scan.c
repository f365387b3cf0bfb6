#include "record/mcap_scan.h"

#include "base/memory.h"

#include <string.h>

enum { CHUNK_HEAD_SIZE = 128, MESSAGE_HEAD_SIZE = 22, INDEX_HEAD_SIZE = 6 };

bool mcap_scanner_open(McapScanner *scanner, const char *path, Error *error) {
    *scanner = (McapScanner){0};
    if (!mcap_input_open(&scanner->input, path, error))
        return false;
    scanner->limit = scanner->input.size;
    scanner->zstd = memory_checked(ZSTD_createDCtx());
    return true;
}

void mcap_scanner_close(McapScanner *scanner) {
    mcap_input_close(&scanner->input);
    ZSTD_freeDCtx(scanner->zstd);
    free(scanner->contents.bytes);
    free(scanner->pairs);
}

static McapCursor view_body(McapScanner *scanner, McapFrame frame, size_t most) {
    return mcap_input_view(&scanner->input, frame.body,
                           frame.length < most ? (size_t)frame.length : most);
}

// Not zeroed, so a false size costs address space but no memory.
static McapCursor make_room(McapScanner *scanner, size_t size) {
    McapBuffer *contents = &scanner->contents;
    if (size >= contents->capacity) {
        free(contents->bytes);
        contents->capacity = size + 1;
        contents->bytes = memory_checked(malloc(contents->capacity));
    }
    return (McapCursor){.at = contents->bytes, .left = size};
}

static McapCursor keep_copy(McapScanner *scanner, McapCursor bytes) {
    McapCursor copy = make_room(scanner, bytes.left);
    memcpy(copy.at, bytes.at, bytes.left);
    scanner->input.work += bytes.left;
    return copy;
}

static bool spells(McapCursor text, const char *word) {
    return text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

typedef struct {
    bool sound; // its fields fit in the record
    bool plain, zstd, lz4;
    uint64_t unpacked_size, packed_start, packed_size;
    uint32_t crc;
} ChunkHead;

static ChunkHead read_chunk_head(McapScanner *scanner, McapFrame frame) {
    McapCursor fields = view_body(scanner, frame, CHUNK_HEAD_SIZE);
    size_t viewed = fields.left;
    ChunkHead head = {0};
    mcap_take(&fields, 16); // the times
    head.unpacked_size = mcap_take_number(&fields, 8);
    head.crc = (uint32_t)mcap_take_number(&fields, 4);
    McapCursor compression = mcap_take_array(&fields);
    head.plain = spells(compression, "");
    head.zstd = spells(compression, "zstd");
    head.lz4 = spells(compression, "lz4");
    head.packed_size = mcap_take_number(&fields, 8);
    head.packed_start = frame.body + (viewed - fields.left);
    head.sound = !fields.overrun && head.packed_size <= frame.length - (viewed - fields.left);
    return head;
}

static bool holds_whole_records(McapCursor records) {
    while (records.left) {
        uint64_t opcode = mcap_take_number(&records, 1), length = mcap_take_number(&records, 8);
        if (!opcode || (opcode == MCAP_OP_MESSAGE && length < MESSAGE_HEAD_SIZE))
            return false;
        mcap_take(&records, length);
    }
    return !records.overrun;
}

static McapVerdict check_chunk(McapScanner *scanner, McapRecord *record) {
    ChunkHead head = read_chunk_head(scanner, record->frame);
    if (!head.sound)
        return MCAP_RECORD_BROKEN;
    record->known_end = head.packed_start + head.packed_size;
    if (!record->frame.fits)
        return MCAP_RECORD_SPOILT;
    if (head.lz4)
        return MCAP_RECORD_LZ4;
    record->too_large =
        head.packed_size > MCAP_LARGEST_CHUNK || head.unpacked_size > MCAP_LARGEST_CHUNK;
    if (!(head.plain || head.zstd) || record->too_large)
        return MCAP_RECORD_SPOILT;
    McapCursor body = mcap_input_view(&scanner->input, head.packed_start, (size_t)head.packed_size);
    if (head.zstd) {
        McapCursor packed = body;
        body = make_room(scanner, (size_t)head.unpacked_size);
        scanner->input.work += body.left;
        if (ZSTD_decompressDCtx(scanner->zstd, body.at, body.left, packed.at, packed.left) !=
            body.left)
            return MCAP_RECORD_SPOILT;
    } else {
        body = keep_copy(scanner, body);
    }
    record->body = body;
    bool good = body.left == head.unpacked_size &&
                (!head.crc || head.crc == mcap_crc(0, body.at, body.left)) &&
                holds_whole_records(body);
    return good ? MCAP_RECORD_GOOD : MCAP_RECORD_SPOILT;
}

static McapVerdict check_attachment(McapScanner *scanner, McapRecord *record) {
    McapFrame frame = record->frame;
    McapCursor head = keep_copy(scanner, view_body(scanner, frame, MCAP_LARGEST_ATTACHMENT_HEAD));
    size_t viewed = head.left;
    McapAttachment *attachment = &record->attachment;
    *attachment = (McapAttachment){.descriptor = scanner->input.descriptor};
    attachment->log_time = mcap_take_number(&head, 8);
    attachment->create_time = mcap_take_number(&head, 8);
    attachment->name = mcap_take_text(&head);
    attachment->media_type = mcap_take_text(&head);
    attachment->size = mcap_take_number(&head, 8);
    attachment->offset = frame.body + (viewed - head.left);
    uint64_t room = frame.length - (viewed - head.left);
    if (head.overrun || room < 4 || attachment->size > room - 4)
        return MCAP_RECORD_BROKEN;
    uint64_t data_end = attachment->offset + attachment->size;
    record->known_end = data_end + 4;
    if (!frame.fits)
        return MCAP_RECORD_SPOILT;
    uint32_t actual = mcap_input_crc(&scanner->input, 0, frame.body, data_end);
    McapCursor field = mcap_input_view(&scanner->input, data_end, 4);
    uint64_t stated = mcap_take_number(&field, 4);
    bool unchecked = !stated && scanner->foreign; // ours has one, unless damage has zeroed it
    return unchecked || stated == actual ? MCAP_RECORD_GOOD : MCAP_RECORD_SPOILT;
}

static bool check_metadata(McapScanner *scanner, McapRecord *record) {
    McapCursor body = keep_copy(scanner, view_body(scanner, record->frame, MCAP_LARGEST_METADATA));
    size_t viewed = body.left;
    record->metadata.name = mcap_take_text(&body);
    free(scanner->pairs);
    scanner->pairs = mcap_take_pairs(&body, &record->metadata.pair_count);
    record->metadata.pairs = scanner->pairs;
    record->known_end = record->frame.body + (viewed - body.left);
    return !body.overrun;
}

// For a record that is `fixed` bytes and then `arrays` strings, arrays or maps.
static bool check_fields(McapScanner *scanner, McapRecord *record, size_t fixed, int arrays) {
    McapFrame frame = record->frame;
    uint64_t length = fixed;
    for (int i = 0; i < arrays && length <= frame.length; i++) {
        McapCursor field = mcap_input_view(&scanner->input, frame.body + length, 4);
        length += 4 + mcap_take_number(&field, 4);
    }
    record->known_end = frame.body + length;
    return length <= frame.length;
}

static bool check_definition(McapScanner *scanner, McapRecord *record, size_t id_sizes) {
    if (!check_fields(scanner, record, id_sizes, 3) ||
        record->known_end - record->frame.body > MCAP_LARGEST_CATALOG)
        return false;
    record->body =
        view_body(scanner, record->frame, (size_t)(record->known_end - record->frame.body));
    return true;
}

static bool is_exactly(McapScanner *scanner, McapRecord *record, size_t fixed, int arrays) {
    return check_fields(scanner, record, fixed, arrays) &&
           record->known_end == record->frame.body + record->frame.length;
}

static bool check_message(McapScanner *scanner, McapRecord *record) {
    McapFrame frame = record->frame;
    if (frame.length < MESSAGE_HEAD_SIZE || frame.length > MCAP_LARGEST_CHUNK)
        return false;
    // One flipped bit turns a message index or a channel into a message on a real channel.
    bool like_index = frame.length % 16 == INDEX_HEAD_SIZE && is_exactly(scanner, record, 2, 1);
    if (scanner->chunked && (like_index || is_exactly(scanner, record, 4, 3)))
        return false;
    record->known_end = frame.body + frame.length;
    record->body = view_body(scanner, frame, MCAP_LARGEST_CHUNK);
    return true;
}

static bool is_chunk_but_for_opcode(McapScanner *scanner, McapFrame frame) {
    ChunkHead head = read_chunk_head(scanner, frame);
    return head.sound && head.packed_start + head.packed_size == frame.body + frame.length &&
           (head.zstd ||
            (head.plain && head.crc && head.packed_size == head.unpacked_size && head.packed_size));
}

// These have no CRC, so all that can be checked is their shape.
static bool check_shape(McapScanner *scanner, McapRecord *record) {
    if (!record->frame.fits || is_chunk_but_for_opcode(scanner, record->frame))
        return false;
    switch (record->frame.opcode) {
    case 0:
        return false;
    case MCAP_OP_HEADER:
        return check_fields(scanner, record, 0, 2);
    case MCAP_OP_SCHEMA:
        return check_definition(scanner, record, 2);
    case MCAP_OP_CHANNEL:
        return check_definition(scanner, record, 4);
    case MCAP_OP_MESSAGE:
        return check_message(scanner, record);
    case MCAP_OP_MESSAGE_INDEX:
        return check_fields(scanner, record, 2, 1);
    case MCAP_OP_METADATA:
        return check_fields(scanner, record, 0, 2) && check_metadata(scanner, record);
    case MCAP_OP_DATA_END:
        record->known_end += 4;
        record->body = view_body(scanner, record->frame, 4);
        return record->frame.length == 4;
    default:
        return true;
    }
}

static McapVerdict check(McapScanner *scanner, uint64_t start, McapRecord *record) {
    McapFrame frame = mcap_input_frame(&scanner->input, start, scanner->limit);
    record->frame = frame;
    record->known_end = frame.body;
    if (frame.opcode != MCAP_OP_CHUNK && frame.opcode != MCAP_OP_ATTACHMENT)
        return check_shape(scanner, record) ? MCAP_RECORD_GOOD : MCAP_RECORD_BROKEN;
    McapVerdict verdict = frame.opcode == MCAP_OP_CHUNK ? check_chunk(scanner, record)
                                                        : check_attachment(scanner, record);
    if (verdict == MCAP_RECORD_SPOILT && record->known_end != frame.body + frame.length)
        return MCAP_RECORD_BROKEN;
    scanner->chunked |= frame.opcode == MCAP_OP_CHUNK && verdict != MCAP_RECORD_BROKEN;
    return verdict;
}

McapVerdict mcap_scan_record(McapScanner *scanner, uint64_t start, McapRecord *record) {
    McapVerdict verdict = check(scanner, start, record);
    uint64_t end = record->frame.body + record->frame.length;
    if (verdict != MCAP_RECORD_GOOD || record->known_end == end)
        return verdict;
    // Bytes that we do not understand are either from a later version of the format, or good
    // records that a damaged length has swallowed.
    if (mcap_scan_search(scanner, record->known_end, end) < end)
        return MCAP_RECORD_BROKEN;
    return check(scanner, start, record); // the search reused the buffers
}

static bool is_landmark(McapScanner *scanner, uint64_t start) {
    McapFrame frame = mcap_input_frame(&scanner->input, start, scanner->limit);
    if (!frame.fits || frame.length <= 8)
        return false;
    McapRecord record;
    uint64_t work = scanner->input.work;
    McapVerdict verdict = check(scanner, start, &record);
    // An empty chunk or a nameless record is too like a run of zeros.
    bool found = verdict == MCAP_RECORD_GOOD && record.known_end == frame.body + frame.length &&
                 (frame.opcode == MCAP_OP_CHUNK        ? record.body.left > 0
                  : frame.opcode == MCAP_OP_ATTACHMENT ? record.attachment.name[0]
                                                       : record.metadata.name[0]);
    if (!found)
        scanner->wasted += scanner->input.work - work;
    return found;
}

uint64_t mcap_scan_search(McapScanner *scanner, uint64_t start, uint64_t end) {
    uint64_t patience = 16 * scanner->input.size + 8 * (uint64_t)MCAP_LARGEST_CHUNK;
    for (uint64_t at = start; at < end && scanner->wasted < patience; at++) {
        McapCursor byte = mcap_input_view(&scanner->input, at, 1);
        uint64_t opcode = mcap_take_number(&byte, 1);
        if ((opcode == MCAP_OP_CHUNK || opcode == MCAP_OP_ATTACHMENT ||
             opcode == MCAP_OP_METADATA) &&
            is_landmark(scanner, at))
            return at;
    }
    return end;
}

uint64_t mcap_scan_recover(McapScanner *scanner, McapFrame frame, McapVerdict verdict) {
    // Where its length can be trusted, do not look inside: an attachment may be an MCAP file.
    if (verdict == MCAP_RECORD_SPOILT && frame.fits) {
        McapFrame next = mcap_input_frame(&scanner->input, frame.body + frame.length, UINT64_MAX);
        if (next.opcode && next.opcode <= MCAP_OP_DATA_END && next.length < scanner->input.size)
            return next.start;
    }
    if (verdict == MCAP_RECORD_SPOILT && !frame.fits && frame.opcode == MCAP_OP_ATTACHMENT)
        return scanner->limit;
    return mcap_scan_search(scanner, frame.start + 1, scanner->limit);
}
