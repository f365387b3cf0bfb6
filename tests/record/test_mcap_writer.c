#include "mcap_sample.h"

#include "base/memory.h"
#include "record/mcap_attachment.h"
#include "support/suite.h"

#include <signal.h>
#include <unistd.h>

TEST(the_crc_is_the_standard_one) {
    ck_assert_uint_eq(mcap_crc(0, "123456789", 9), 0xCBF43926);
    ck_assert_uint_eq(mcap_crc(mcap_crc(0, "1234", 4), "56789", 5), 0xCBF43926);
}

TEST(what_is_written_is_read_back) {
    Error error;
    McapReader *reader = mcap_reader_open(sample_file()->path, &error);
    ck_assert_str_eq(mcap_reader_profile(reader), "sample");
    ck_assert_str_eq(mcap_reader_channel(reader, 1)->pairs[0].value, "m");
    ck_assert_ptr_eq(mcap_reader_channel(reader, 1)->schema.data,
                     mcap_reader_channel(reader, 2)->schema.data);
    ck_assert_ptr_null(mcap_reader_channel(reader, 3)->schema.name);
    McapItem item;
    ck_assert(mcap_reader_next(reader, &item, &error));
    ck_assert_int_eq(item.kind, MCAP_ITEM_METADATA);
    ck_assert_str_eq(item.metadata.name, "trial");
    ck_assert_uint_eq(item.metadata.pair_count, 2);
    ck_assert_str_eq(item.metadata.pairs[0].key, "unit");
    Contents contents = read_rest(reader);
    ck_assert_uint_eq(contents.messages, SAMPLE_MESSAGES);
    ck_assert_uint_eq(contents.attachments, 1);
    ck_assert_uint_eq(contents.losses, 0);
    mcap_reader_close(reader);
}

TEST(a_file_is_overwritten_only_when_asked) {
    Error error;
    const char *path = scratch_text("old.mcap", "precious");
    ck_assert_ptr_null(mcap_writer_open(path, (McapWriterOptions){0}, &error));
    ASSERT_CONTAINS(error.text, "already exists");
    McapBuffer file = load_file(path);
    ck_assert_str_eq((char *)file.bytes, "precious");
    free(file.bytes);
    McapWriter *writer = mcap_writer_open(path, (McapWriterOptions){.overwrite = true}, &error);
    ck_assert(mcap_writer_close(writer, &error));
    ck_assert_uint_eq(read_path(path).losses, 0);
}

TEST(a_full_disk_costs_only_what_was_written_meanwhile) {
    signal(SIGXFSZ, SIG_IGN);
    Error error, attachment_error;
    const char *path = scratch_path("full.mcap");
    McapWriter *writer = sample_writer(path, 0);
    sample_add(writer, 0, 4);
    ck_assert(mcap_writer_sync(writer, &error));
    size_t size = mcap_writer_counts(writer).bytes;
    sample_add(writer, 4, 4);

    limit_file_size(size + 60);
    bool synced = mcap_writer_sync(writer, &error);
    McapAttachment mesh = {.name = "mesh", .size = 100, .data = (char[100]){0}};
    bool attached = mcap_writer_add_attachment(writer, &mesh, &attachment_error);
    limit_file_size(SIZE_MAX);
    ck_assert(!synced && !attached);
    ASSERT_CONTAINS(error.text, "cannot write");
    ck_assert_uint_eq(mcap_writer_counts(writer).lost_messages, 4);
    Contents contents = read_path(path);
    ck_assert_uint_eq(contents.numbers, 0xF);
    ck_assert_uint_eq(contents.loss.size, 0);

    sample_add(writer, 8, 4);
    ck_assert(mcap_writer_close(writer, &error));
    contents = read_path(path);
    ck_assert_uint_eq(contents.numbers, 0xF0F);
    ck_assert_uint_eq(contents.losses, 0);
}

TEST(an_attachment_that_shrinks_and_a_message_with_no_channel_leave_no_trace) {
    Error error;
    const char *path = scratch_path("out.mcap"), *source = scratch_text("mesh", "solid");
    McapWriter *writer = sample_writer(path, 0);
    McapAttachment mesh = {.name = "mesh"};
    ck_assert(mcap_attachment_open(&mesh, source, &error));
    ck_assert_int_eq(truncate(source, 2), 0);
    ck_assert(!mcap_writer_add_attachment(writer, &mesh, &error));
    ASSERT_CONTAINS(error.text, "shrunk");
    ck_assert(!mcap_writer_add_message(writer, &(McapMessage){.channel = 4}, &error));
    ck_assert(mcap_writer_close(writer, &error));
    Contents contents = read_path(path);
    ck_assert_uint_eq(contents.messages + contents.attachments + contents.losses, 0);
}
