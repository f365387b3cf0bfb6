#include "record/mcap_summary.h"

#include "base/memory.h"

static McapBuffer encode_statistics(const McapSummary *summary) {
    McapBuffer out = {0};
    size_t record = mcap_begin_record(&out, MCAP_OP_STATISTICS);
    mcap_put_number(&out, summary->messages.count, 8);
    mcap_put_number(&out, summary->schemas.count, 2);
    mcap_put_number(&out, summary->channels.count, 4);
    mcap_put_number(&out, summary->attachments.count, 4);
    mcap_put_number(&out, summary->metadata.count, 4);
    mcap_put_number(&out, summary->chunks.count, 4);
    mcap_put_number(&out, summary->messages.start, 8);
    mcap_put_number(&out, summary->messages.end, 8);
    size_t counts = mcap_begin_array(&out);
    for (size_t i = 0; i < summary->channels.count; i++) {
        mcap_put_number(&out, i + 1, 2);
        mcap_put_number(&out, summary->channel_messages[i], 8);
    }
    mcap_end_array(&out, counts);
    mcap_end_record(&out, record);
    return out;
}

void mcap_summary_encode(const McapSummary *summary, uint64_t data_size, uint32_t data_crc,
                         McapBuffer *tail) {
    size_t record = mcap_begin_record(tail, MCAP_OP_DATA_END);
    mcap_put_number(tail, data_crc, 4);
    mcap_end_record(tail, record);

    size_t summary_start = tail->size;
    McapBuffer statistics = encode_statistics(summary), offsets = {0};
    const McapBuffer groups[] = {
        summary->schemas.records, summary->channels.records,    statistics,
        summary->chunks.records,  summary->attachments.records, summary->metadata.records};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!groups[i].size)
            continue;
        record = mcap_begin_record(&offsets, MCAP_OP_SUMMARY_OFFSET);
        mcap_put_number(&offsets, groups[i].bytes[0], 1);
        mcap_put_number(&offsets, data_size + tail->size, 8);
        mcap_put_number(&offsets, groups[i].size, 8);
        mcap_end_record(&offsets, record);
        mcap_put(tail, groups[i].bytes, groups[i].size);
    }
    size_t offsets_start = tail->size;
    mcap_put(tail, offsets.bytes, offsets.size);
    free(offsets.bytes);
    free(statistics.bytes);

    mcap_put_number(tail, MCAP_OP_FOOTER, 1);
    mcap_put_number(tail, MCAP_FOOTER_LENGTH, 8);
    mcap_put_number(tail, data_size + summary_start, 8);
    mcap_put_number(tail, data_size + offsets_start, 8);
    mcap_put_number(tail, mcap_crc(0, tail->bytes + summary_start, tail->size - summary_start), 4);
    mcap_put(tail, MCAP_MAGIC, MCAP_MAGIC_SIZE);
}

void mcap_summary_free(McapSummary *summary) {
    free(summary->schemas.records.bytes);
    free(summary->channels.records.bytes);
    free(summary->chunks.records.bytes);
    free(summary->attachments.records.bytes);
    free(summary->metadata.records.bytes);
    free(summary->channel_messages);
}
