#include "mcap_sample.h"

#include "record/mcap_repair.h"
#include "support/suite.h"

TEST(a_cut_and_damaged_file_becomes_whole_and_keeps_a_note_of_each_loss) {
    const SampleFile *sample = sample_file();
    sample->file.bytes[sample->chunk_start[0] + 3] ^= 0xFF;
    const char *source = scratch_file("cut.mcap", sample->file.bytes, sample->chunk_end[3] - 1);
    const char *target = scratch_path("whole.mcap");
    Error error;
    McapRepairCounts counts;
    ck_assert(mcap_repair(source, target, false, &(Notifier){0}, &counts, &error));
    ck_assert_uint_eq(counts.messages, 10);
    ck_assert_uint_eq(counts.losses, 2);
    McapReader *reader = mcap_reader_open(target, &error);
    ck_assert_str_eq(mcap_reader_profile(reader), "sample");
    Contents contents = read_rest(reader);
    ck_assert_uint_eq(contents.numbers, read_path(source).numbers);
    ck_assert_uint_eq(contents.attachments, 1);
    ck_assert_uint_eq(contents.metadata, 3);
    ck_assert_uint_eq(contents.losses, 0);
    mcap_reader_close(reader);
}

TEST(repair_keeps_silent_channels) {
    const char *target = scratch_path("whole.mcap");
    Error error;
    McapRepairCounts counts;
    ck_assert(mcap_repair(sample_file()->path, target, false, &(Notifier){0}, &counts, &error));
    McapReader *reader = mcap_reader_open(target, &error);
    ck_assert_str_eq(mcap_reader_channel(reader, 3)->topic, "/silent");
    mcap_reader_close(reader);
}

TEST(repair_never_writes_over_its_source) {
    const char *path = sample_file()->path;
    Error error;
    McapRepairCounts counts;
    ck_assert(!mcap_repair(path, path, true, &(Notifier){0}, &counts, &error));
    ck_assert_uint_eq(read_path(path).messages, SAMPLE_MESSAGES);
}
