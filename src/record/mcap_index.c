#include "record/mcap_index.h"

#include <string.h>

enum { TAIL_SIZE = MCAP_PREFIX_SIZE + MCAP_FOOTER_LENGTH + MCAP_MAGIC_SIZE, ENTRY_HEAD_SIZE = 64 };

static McapCursor view_entry(McapInput *input, McapFrame frame, size_t most) {
    return mcap_input_view(input, frame.body, frame.length < most ? (size_t)frame.length : most);
}

// Goes through the summary for one kind of record, since they may come in any order.
static bool read_group(McapIndex *index, McapInput *input, McapCatalog *catalog, McapOpcode kind) {
    for (uint64_t at = index->summary_start; at < index->summary_end;) {
        McapFrame frame = mcap_input_frame(input, at, index->summary_end);
        if (!frame.fits || !frame.opcode || frame.opcode == MCAP_OP_CHUNK)
            return false;
        index->has_chunks |= frame.opcode == MCAP_OP_CHUNK_INDEX;
        if (frame.opcode == kind)
            mcap_catalog_add(catalog, kind, view_entry(input, frame, MCAP_LARGEST_CATALOG));
        at = frame.body + frame.length;
    }
    return true;
}

void mcap_index_load(McapIndex *index, McapInput *input, McapCatalog *catalog) {
    if (input->size < MCAP_MAGIC_SIZE + TAIL_SIZE)
        return;
    uint64_t footer = input->size - TAIL_SIZE;
    McapCursor tail = mcap_input_view(input, footer, TAIL_SIZE);
    uint64_t opcode = mcap_take_number(&tail, 1), length = mcap_take_number(&tail, 8);
    uint64_t start = mcap_take_number(&tail, 8);
    mcap_take(&tail, 8); // where the summary offsets are
    uint64_t crc = mcap_take_number(&tail, 4);
    bool framed = opcode == MCAP_OP_FOOTER && length == MCAP_FOOTER_LENGTH;
    bool magic = memcmp(tail.at, MCAP_MAGIC, MCAP_MAGIC_SIZE) == 0;
    index->has_footer = framed || magic;
    index->summary_start = start ? start : footer;
    index->summary_end = footer;
    uint64_t crc_field = input->size - MCAP_MAGIC_SIZE - 4;
    index->sound = framed && magic && index->summary_start <= footer &&
                   (!crc || crc == mcap_input_crc(input, 0, index->summary_start, crc_field)) &&
                   read_group(index, input, catalog, MCAP_OP_SCHEMA) &&
                   read_group(index, input, catalog, MCAP_OP_CHANNEL);
    if (!index->sound)
        index->has_chunks = false;
}

void mcap_index_mark(McapIndex *index, McapMark mark) {
    uint64_t last = index->mark_count ? index->marks[index->mark_count - 1].offset : 0;
    if (mark.offset <= last + index->mark_spacing)
        return;
    if (index->mark_count == MCAP_MOST_MARKS) {
        index->mark_count /= 2;
        for (size_t i = 0; i < index->mark_count; i++)
            index->marks[i] = index->marks[2 * i];
        index->mark_spacing = last / index->mark_count;
    }
    index->marks[index->mark_count++] = mark;
}

static McapMark find_chunk(const McapIndex *index, McapInput *input, uint64_t time) {
    McapMark first = {.offset = index->summary_start};
    for (uint64_t at = index->summary_start; at < index->summary_end;) {
        McapFrame frame = mcap_input_frame(input, at, index->summary_end);
        if (!frame.fits)
            return (McapMark){0};
        at = frame.body + frame.length;
        if (frame.opcode != MCAP_OP_CHUNK_INDEX)
            continue;
        McapCursor fields = view_entry(input, frame, ENTRY_HEAD_SIZE);
        mcap_take(&fields, 8); // its earliest time
        uint64_t latest = mcap_take_number(&fields, 8), offset = mcap_take_number(&fields, 8);
        if (latest >= time && offset < first.offset)
            first.offset = offset;
        if (latest < time && latest > first.latest)
            first.latest = latest;
    }
    return first;
}

McapMark mcap_index_find(const McapIndex *index, McapInput *input, uint64_t time) {
    if (index->has_chunks)
        return find_chunk(index, input, time);
    McapMark best = {0};
    for (size_t i = 0; i < index->mark_count && index->marks[i].latest < time; i++)
        best = index->marks[i];
    return best;
}
