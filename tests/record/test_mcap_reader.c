#include "mcap_sample.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/suite.h"

#include <unistd.h>

static uint64_t messages_of_chunk(size_t chunk) {
    return (((uint64_t)1 << MESSAGES_A_CHUNK) - 1) << chunk * MESSAGES_A_CHUNK;
}

TEST(a_cut_at_any_byte_gives_the_whole_chunks_and_says_so) {
    const SampleFile *sample = sample_file();
    for (size_t size = 0; size < sample->file.size; size++) {
        uint64_t expected = 0;
        for (size_t i = 0; i < SAMPLE_CHUNKS; i++)
            expected |= sample->chunk_end[i] <= size ? messages_of_chunk(i) : 0;
        Contents contents = read_bytes(sample->file.bytes, size);
        ck_assert_msg(contents.numbers == expected && contents.losses == 1 &&
                          contents.attachments == (sample->attachment_end <= size) &&
                          contents.loss.cause == MCAP_LOSS_TAIL &&
                          strstr(contents.loss_text, "the tail is missing"),
                      "cut at %zu: %s", size, contents.loss_text);
    }
}

// Reads the first `size` bytes of a copy in which those from `start` to `end` are changed.
static void check_damage(const SampleFile *sample, const uint8_t *bytes, size_t size, size_t start,
                         size_t end) {
    uint64_t untouched = 0;
    for (size_t i = 0; i < SAMPLE_CHUNKS; i++)
        if (end <= sample->chunk_start[i] || start >= sample->chunk_end[i])
            untouched |= messages_of_chunk(i);
    bool attachment_untouched = end <= sample->attachment_start || start >= sample->attachment_end;
    Contents contents = read_bytes(bytes, size);
    ck_assert_msg((contents.numbers & untouched) == untouched &&
                      contents.attachments >= attachment_untouched && contents.losses > 0,
                  "damage from %zu to %zu: %s", start, end, contents.loss_text);
}

TEST(a_flipped_bit_anywhere_is_reported_and_costs_one_chunk_at_most) {
    const SampleFile *sample = sample_file();
    uint8_t *bytes = sample->file.bytes;
    for (size_t at = 0; at < sample->file.size; at++) {
        for (int bit = 0; bit < 8; bit++) {
            bytes[at] ^= (uint8_t)(1 << bit);
            check_damage(sample, bytes, sample->file.size, at, at + 1);
            bytes[at] ^= (uint8_t)(1 << bit);
        }
    }
}

TEST(runs_of_damage_spare_the_other_chunks_even_without_a_summary) {
    const SampleFile *sample = sample_file();
    Random random = {6};
    size_t data_size = sample->chunk_end[SAMPLE_CHUNKS - 1];
    for (int round = 0; round < 3000; round++) {
        uint8_t *bytes = memory_copy(sample->file.bytes, sample->file.size);
        size_t length = 1 + random_bits(&random) % 300;
        size_t start = round % 10 ? random_bits(&random) % (data_size - length) : 0;
        for (size_t i = start; i < start + length; i++)
            bytes[i] = round % 3 ? (uint8_t)random_bits(&random) : 0;
        check_damage(sample, bytes, data_size, start, start + length);
        free(bytes);
    }
}

TEST(a_loss_says_which_bytes_went) {
    const SampleFile *sample = sample_file();
    sample->file.bytes[sample->chunk_end[0] - 20] ^= 0xFF;
    Contents contents = read_bytes(sample->file.bytes, sample->file.size);
    ck_assert_uint_eq(contents.first, MESSAGES_A_CHUNK);
    ck_assert_uint_eq(contents.losses, 1);
    ck_assert_uint_eq(contents.loss.offset, sample->chunk_start[0]);
    ck_assert_uint_eq(contents.loss.size, sample->chunk_end[0] - sample->chunk_start[0]);
    ASSERT_CONTAINS(contents.loss_text, "a chunk at byte");
}

static void put_message(McapBuffer *out, uint32_t number) {
    McapMessage message = sample_message(number);
    size_t mark = mcap_begin_record(out, MCAP_OP_MESSAGE);
    mcap_put_number(out, message.channel, 2);
    mcap_put_number(out, number, 4);
    mcap_put_number(out, message.log_time, 8);
    mcap_put_number(out, message.publish_time, 8);
    mcap_put(out, message.data, message.size);
    mcap_end_record(out, mark);
}

static void put_chunk(McapBuffer *out, const char *compression, uint64_t stated_size) {
    McapBuffer records = {0};
    put_message(&records, 3);
    size_t mark = mcap_begin_record(out, MCAP_OP_CHUNK);
    mcap_put_number(out, sample_time(3), 8);
    mcap_put_number(out, sample_time(3), 8);
    mcap_put_number(out, stated_size ? stated_size : records.size, 8);
    mcap_put_number(out, 0, 4);
    mcap_put_text(out, compression);
    mcap_put_number(out, records.size, 8);
    mcap_put(out, records.bytes, records.size);
    mcap_end_record(out, mark);
    free(records.bytes);
}

// As another program might start one: the odd channel and message 1, outside any chunk.
static McapBuffer begin_foreign_file(void) {
    McapBuffer out = {0};
    mcap_put(&out, MCAP_MAGIC, MCAP_MAGIC_SIZE);
    size_t mark = mcap_begin_record(&out, MCAP_OP_HEADER);
    mcap_put_number(&out, 0, 8);
    mcap_end_record(&out, mark);
    mark = mcap_begin_record(&out, MCAP_OP_SCHEMA);
    mcap_put_number(&out, 9, 2);
    mcap_put_text(&out, "Range");
    mcap_put_text(&out, "text");
    mcap_put_text(&out, "double");
    mcap_end_record(&out, mark);
    mark = mcap_begin_record(&out, MCAP_OP_CHANNEL);
    mcap_put_number(&out, 2, 2);
    mcap_put_number(&out, 9, 2);
    mcap_put_text(&out, "/odd");
    mcap_put_text(&out, "raw");
    mcap_put_pairs(&out, NULL, 0);
    mcap_put_text(&out, "a field from the future");
    mcap_end_record(&out, mark);
    mark = mcap_begin_record(&out, (McapOpcode)0x80);
    mcap_put_text(&out, "a private record");
    mcap_end_record(&out, mark);
    put_message(&out, 1);
    return out;
}

static Contents end_and_read(McapBuffer out) {
    size_t mark = mcap_begin_record(&out, MCAP_OP_FOOTER);
    mcap_put(&out, (char[MCAP_FOOTER_LENGTH]){0}, MCAP_FOOTER_LENGTH);
    mcap_end_record(&out, mark);
    mcap_put(&out, MCAP_MAGIC, MCAP_MAGIC_SIZE);
    Contents contents = read_bytes(out.bytes, out.size);
    free(out.bytes);
    return contents;
}

TEST(plain_chunks_loose_messages_and_unknown_records_are_read) {
    McapBuffer out = begin_foreign_file();
    put_chunk(&out, "", 0);
    put_message(&out, 5);
    Contents contents = end_and_read(out);
    ck_assert_uint_eq(contents.numbers, 1 << 1 | 1 << 3 | 1 << 5);
    ck_assert_uint_eq(contents.losses, 0);
}

TEST(a_lost_channel_is_reported_once) {
    McapBuffer out = begin_foreign_file();
    put_message(&out, 2);
    put_message(&out, 4);
    Contents contents = end_and_read(out);
    ck_assert_uint_eq(contents.messages, 1);
    ck_assert_uint_eq(contents.losses, 1);
    ck_assert_int_eq(contents.loss.cause, MCAP_LOSS_CHANNEL);
}

TEST(huge_stated_sizes_are_damage) {
    McapBuffer out = begin_foreign_file();
    put_chunk(&out, "zstd", (uint64_t)1 << 60);
    put_chunk(&out, "zstd", UINT64_MAX);
    mcap_put_number(&out, MCAP_OP_METADATA, 1);
    mcap_put_number(&out, UINT64_MAX - 8, 8);
    put_chunk(&out, "", 0);
    Contents contents = end_and_read(out);
    ck_assert_uint_eq(contents.numbers, 1 << 1 | 1 << 3);
    ck_assert_int_eq(contents.loss.cause, MCAP_LOSS_DAMAGE);
}

TEST(lz4_and_other_files_are_refused_by_name) {
    Error error;
    McapBuffer out = begin_foreign_file();
    put_chunk(&out, "lz4", 0);
    McapReader *reader = mcap_reader_open(scratch_file("a.mcap", out.bytes, out.size), &error);
    McapItem item;
    ck_assert(mcap_reader_next(reader, &item, &error));
    ck_assert(!mcap_reader_next(reader, &item, &error));
    ASSERT_CONTAINS(error.text, "lz4, which is not supported");
    mcap_reader_close(reader);
    free(out.bytes);
    ck_assert_ptr_null(mcap_reader_open(scratch_text("a.csv", "t,x,y,z\n0,1,2,3\n"), &error));
    ASSERT_CONTAINS(error.text, "not an MCAP file");
}

TEST(a_recording_inside_a_damaged_attachment_is_not_taken_for_the_outer_one) {
    Error error;
    const McapBuffer *inner = &sample_file()->file;
    const char *path = scratch_path("outer.mcap");
    McapWriter *writer = sample_writer(path, 0);
    McapAttachment track = {.name = "track", .size = inner->size, .data = inner->bytes};
    ck_assert(mcap_writer_add_attachment(writer, &track, &error));
    size_t end = mcap_writer_counts(writer).bytes;
    sample_add(writer, 40, 1);
    ck_assert(mcap_writer_close(writer, &error));
    McapBuffer outer = load_file(path);
    ck_assert_uint_eq(read_bytes(outer.bytes, end - 1).messages, 0);
    outer.bytes[end - 1] ^= 1;
    ck_assert_uint_eq(read_bytes(outer.bytes, outer.size).numbers, (uint64_t)1 << 40);
    free(outer.bytes);
}

static void check_seeking(const char *path, uint32_t count) {
    Error error;
    McapReader *reader = mcap_reader_open(path, &error);
    Random random = {1};
    for (int round = 0; round < 30; round++) {
        uint32_t number = (uint32_t)(random_bits(&random) % count);
        mcap_reader_seek(reader, sample_time(number) - (round % 2 ? 999 : 0));
        Contents contents = read_rest(reader);
        ck_assert_uint_eq(contents.first, number);
        ck_assert_uint_eq(contents.messages, count - number);
    }
    mcap_reader_seek(reader, sample_time(count));
    ck_assert_uint_eq(read_rest(reader).messages, 0);
    mcap_reader_seek(reader, 0);
    ck_assert_uint_eq(read_rest(reader).messages, count);
    mcap_reader_close(reader);
}

TEST(seeking_works_with_and_without_a_summary) {
    Error error;
    const char *path = scratch_path("long.mcap");
    McapWriter *writer = sample_writer(path, 300);
    sample_add(writer, 0, 6000);
    ck_assert(mcap_writer_sync(writer, &error));
    off_t data_size = (off_t)mcap_writer_counts(writer).bytes;
    ck_assert(mcap_writer_close(writer, &error));
    check_seeking(path, 6000);
    ck_assert_int_eq(truncate(path, data_size), 0);
    check_seeking(path, 6000);
}

TEST(seeking_does_not_read_again_what_lies_before) {
    const SampleFile *sample = sample_file();
    sample->file.bytes[sample->chunk_end[0] - 20] ^= 0xFF; // reading this would be reported
    for (size_t cut = 0; cut <= 1; cut++) {
        Error error;
        const char *path = scratch_file("a.mcap", sample->file.bytes, sample->file.size - cut);
        McapReader *reader = mcap_reader_open(path, &error);
        if (cut)
            ck_assert_uint_eq(read_rest(reader).losses, 2);
        mcap_reader_seek(reader, sample_time(SAMPLE_MESSAGES - 1));
        ck_assert_uint_eq(read_rest(reader).losses, cut);
        mcap_reader_close(reader);
    }
}
