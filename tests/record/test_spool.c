#include "mcap_sample.h"

#include "base/clock.h"
#include "base/memory.h"
#include "record/spool.h"
#include "support/suite.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE = 60 };

static Spool *open_sample(const char *path, size_t queue_size) {
    Error error;
    SpoolOptions options = {.file.overwrite = true, .queue_size = queue_size};
    Spool *spool = spool_open(path, options, &error);
    if (!spool || spool_add_channel(spool, &SAMPLE_CHANNELS[0]) != 1 ||
        spool_add_channel(spool, &SAMPLE_CHANNELS[1]) != 2)
        abort();
    return spool;
}

static bool add(Spool *spool, uint32_t number) {
    McapMessage message = sample_message(number);
    return spool_add_message(spool, &message);
}

static void rest(void) {
    clock_sleep_until(clock_now() + 0.005);
}

// The test's own time limit ends a wait that is in vain.
static SpoolStatus wait_until_settled(Spool *spool, uint64_t count) {
    for (;; rest()) {
        SpoolStatus status = spool_status(spool);
        if (status.messages + status.dropped_disk >= count)
            return status;
    }
}

TEST(everything_passes_through_a_queue_that_wraps) {
    const char *path = scratch_path("out.mcap");
    Spool *spool = open_sample(path, 10007);
    McapAttachment about = {"scene", "text/yaml", 5, .create_time = 6};
    ck_assert(spool_attach_file(spool, &about, scratch_text("scene", "format: 1\n")));
    ck_assert(spool_attach_owned(spool, &about, string_copy("format: 1\n"), 10));
    ck_assert(spool_attach_file(spool, &about, scratch_path("absent")));
    ck_assert(spool_add_metadata(spool, &(McapMetadata){"trial", &(McapPair){"seed", "1"}, 1}));
    uint64_t refusals = 0;
    for (uint32_t number = 0; number < 1000; number++)
        for (; !add(spool, number); refusals++)
            rest();
    Error error;
    SpoolStatus status;
    ck_assert(spool_close(spool, PATIENCE, &status, &error));
    ck_assert_uint_eq(status.messages, 1000);
    ck_assert_uint_eq(status.dropped_queue, refusals);
    ck_assert_uint_eq(status.dropped_source, 1);
    ASSERT_CONTAINS(status.error.text, "absent");
    Contents contents = read_path(path);
    ck_assert_uint_eq(contents.messages, 1000);
    ck_assert_uint_eq(contents.attachments, 2);
    ck_assert_uint_eq(contents.metadata, 1);
    ck_assert_uint_eq(contents.losses, 0);
}

TEST(a_disk_that_is_always_full_is_counted_and_named) {
    Spool *spool = open_sample("/dev/full", 0);
    ck_assert(add(spool, 0) && add(spool, 1));
    SpoolStatus status = wait_until_settled(spool, 2);
    ck_assert_uint_eq(status.dropped_disk, 2);
    ASSERT_CONTAINS(status.error.text, "No space left");
    Error error;
    ck_assert(!spool_close(spool, PATIENCE, &status, &error));
    ASSERT_CONTAINS(error.text, "No space left");
}

TEST(recording_goes_on_when_space_returns) {
    const char *path = scratch_path("out.mcap");
    Spool *spool = open_sample(path, 0);
    add(spool, 0);
    limit_file_size(wait_until_settled(spool, 1).bytes + 10);
    add(spool, 1);
    wait_until_settled(spool, 2);
    limit_file_size(SIZE_MAX);
    add(spool, 2);
    Error error;
    SpoolStatus status;
    ck_assert(spool_close(spool, PATIENCE, &status, &error));
    ck_assert_uint_eq(status.dropped_disk, 1);
    Contents contents = read_path(path);
    ck_assert_uint_eq(contents.numbers, 1 << 0 | 1 << 2);
    ck_assert_uint_eq(contents.losses, 0);
}

TEST(a_stuck_disk_blocks_neither_adding_nor_closing) {
    enum { COUNT = 100000, MORE_THAN_A_PIPE_HOLDS = 4 << 20 };
    const char *path = scratch_path("stuck");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    int far_end = open(path, O_RDONLY | O_NONBLOCK);
    Spool *spool = open_sample(path, 65536);
    McapAttachment about = {.name = "mesh"};
    void *mesh = memory_new(MORE_THAN_A_PIPE_HOLDS, 1);
    ck_assert(spool_attach_owned(spool, &about, mesh, MORE_THAN_A_PIPE_HOLDS));
    uint64_t refusals = 0;
    for (uint32_t number = 0; number < COUNT; number++)
        refusals += !add(spool, number);
    ck_assert_uint_gt(refusals, COUNT / 2);
    ck_assert_uint_eq(spool_status(spool).dropped_queue, refusals);
    ck_assert_uint_eq(spool_add_channel(spool, &SAMPLE_CHANNELS[2]), 3);
    Error error;
    SpoolStatus status;
    ck_assert(!spool_close(spool, 0.1, &status, &error));
    ASSERT_CONTAINS(error.text, "did not answer");
    ck_assert_uint_eq(status.dropped_queue, COUNT + 1);

    // Once the disk answers, the thread finishes and closes the file by itself.
    fcntl(far_end, F_SETFL, 0);
    for (char bytes[65536]; read(far_end, bytes, sizeof bytes) > 0;)
        continue;
    close(far_end);
}

static void record_for_ever(const char *path, int reports) {
    Spool *spool = open_sample(path, 0);
    for (uint32_t number = 0; add(spool, number); number++) {
        uint64_t written = spool_status(spool).messages;
        if (write(reports, &written, sizeof written) < 0)
            break;
        rest();
    }
    _exit(1);
}

TEST(a_killed_process_leaves_what_it_had_synced) {
    const char *path = scratch_path("killed.mcap");
    int reports[2];
    ck_assert_int_eq(pipe(reports), 0);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        close(reports[0]);
        record_for_ever(path, reports[1]);
    }
    close(reports[1]);
    // These few messages never fill a chunk, so only the clock can have closed these three.
    uint64_t written = 0;
    for (int chunks = 0; chunks < 3;) {
        uint64_t before = written;
        ck_assert_int_eq(read(reports[0], &written, sizeof written), sizeof written);
        chunks += written > before;
    }
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    Contents contents = read_path(path);
    ck_assert_uint_ge(contents.messages, written);
    ck_assert_uint_eq(contents.last + 1, contents.messages);
    ck_assert_uint_eq(contents.losses, 1);
    ck_assert_int_eq(contents.loss.cause, MCAP_LOSS_TAIL);
}
