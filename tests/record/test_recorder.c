#include "mcap_sample.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "record/recorder.h"
#include "record/recording.h"
#include "record/spool.h"
#include "support/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MORE_THAN_A_PIPE_HOLDS = 2 << 20 };

static char said[4096];
static atomic_bool next_sync_fails;

// Takes the C library's place in this program: a disk that accepts bytes and then loses them.
int fdatasync(int descriptor) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    if (!atomic_exchange(&next_sync_fails, false))
        return (int)syscall(SYS_fdatasync, descriptor);
    errno = EIO;
    return -1;
}

static void say(void *context, const char *line) {
    (void)context;
    snprintf(said + strlen(said), sizeof said - strlen(said), "%s\n", line);
}

static Scene *bare_scene(void) {
    Error error;
    return scene_parse("bare.yaml", "format: 1\n", &error);
}

static Recorder *open_recorder(const char *path, const Scene *scene) {
    Error error;
    RecorderSetup setup = {path, .overwrite = true, .origin = "test"};
    Recorder *recorder = recorder_open(&setup, scene, (Notifier){.say = say}, 0, &error);
    if (!recorder) // Check writes to a file, which a full disk would refuse too
        abort();
    return recorder;
}

// A disk that takes nothing until it is started, and then rests after each piece.
typedef struct {
    const char *path, *copy;
    int far_end;
    double rest;
    pthread_t thread;
} SlowDisk;

static SlowDisk slow_disk(double rest) {
    SlowDisk disk = {scratch_path("pipe"), scratch_path("copy.mcap"), .rest = rest};
    ck_assert_int_eq(mkfifo(disk.path, 0600), 0);
    disk.far_end = open(disk.path, O_RDONLY | O_NONBLOCK);
    fcntl(disk.far_end, F_SETFL, 0);
    return disk;
}

static void *take_bytes(void *context) {
    const SlowDisk *disk = context;
    int copy = open(disk->copy, O_WRONLY | O_CREAT, 0600);
    char bytes[65536];
    for (ssize_t got; (got = read(disk->far_end, bytes, sizeof bytes)) > 0;) {
        file_write_all(copy, bytes, (size_t)got);
        clock_sleep_until(clock_now() + disk->rest);
    }
    close(copy);
    return NULL;
}

TEST(a_topic_that_begins_while_the_disk_is_stuck_is_recorded_afterwards) {
    SlowDisk disk = slow_disk(0);
    Scene *scene = bare_scene();
    Recorder *recorder = open_recorder(disk.path, scene);
    void *mesh = memory_new(MORE_THAN_A_PIPE_HOLDS, 1);
    recorder_attach(recorder, "mesh", scratch_file("mesh", mesh, MORE_THAN_A_PIPE_HOLDS));
    free(mesh);
    Gpool__Record__Event event = GPOOL__RECORD__EVENT__INIT;
    char topic[32];
    for (size_t i = 0; i <= LARGEST_RECORD / RECORD_SCHEMAS_SIZE; i++) { // each brings the schemas
        snprintf(topic, sizeof topic, "/%zu", i);
        recorder_message(recorder, topic, &event.base);
    }
    recorder_message(recorder, "/late", &event.base);
    pthread_create(&disk.thread, NULL, take_bytes, &disk);
    for (uint64_t drops = 0, turn = 1; turn == 1 || drops < recorder_drops(recorder); turn++) {
        drops = recorder_drops(recorder);
        clock_sleep_until(clock_now() + 0.01);
        recorder_message(recorder, "/late", &event.base);
        recorder_advance(recorder, (double)turn);
    }
    ck_assert(!recorder_close(recorder));
    pthread_join(disk.thread, NULL);

    Error error;
    Recording *recording = recording_open(disk.copy, &(Notifier){0}, &error);
    ck_assert(recording && recording->gap);
    size_t late = 0;
    for (Record record; recording_next(recording, &record);)
        late += strcmp(record.topic, "/late") == 0;
    ck_assert_uint_eq(late, 1);
    recording_close(recording);
    scene_free(scene);
}

TEST(closing_waits_for_a_disk_that_is_slow_but_moves) {
    enum { COUNT = 40, SIZE = 65536 };
    SlowDisk disk = slow_disk(0.035); // so all of it takes longer than the patience below
    Error error;
    Spool *spool = spool_open(disk.path, (SpoolOptions){.file.overwrite = true}, &error);
    for (size_t i = 0; i < COUNT; i++)
        spool_attach_owned(spool, &(McapAttachment){.name = "piece"}, memory_new(SIZE, 1), SIZE);
    pthread_create(&disk.thread, NULL, take_bytes, &disk);
    SpoolStatus status;
    ck_assert(spool_close(spool, 1, &status, &error));
    ck_assert_uint_eq(status.dropped_queue, 0);
    ck_assert_uint_gt(status.bytes, (size_t)COUNT * SIZE);
    pthread_join(disk.thread, NULL);
}

TEST(a_sync_that_fails_is_told_and_counts_as_a_gap) {
    Scene *scene = bare_scene();
    next_sync_fails = true;
    Recorder *recorder = open_recorder(scratch_path("run.mcap"), scene);
    for (int turn = 0; !strstr(said, "may not be on the disk"); turn++) {
        clock_sleep_until(clock_now() + 0.01);
        recorder_advance(recorder, turn);
    }
    ASSERT_CONTAINS(said, strerror(EIO));
    ck_assert(!recorder_close(recorder));
    scene_free(scene);
}

TEST(a_run_that_begins_on_a_full_disk_is_described_once_there_is_room) {
    const char *path = scratch_path("run.mcap");
    Scene *scene = bare_scene();
    scene->seed = 7;
    limit_file_size(60);
    Recorder *recorder = open_recorder(path, scene);
    recorder_note_step(recorder, 0.005);
    for (int turn = 0; recorder_drops(recorder) < 3; turn++) {
        clock_sleep_until(clock_now() + 0.01);
        recorder_advance(recorder, turn);
    }
    limit_file_size(SIZE_MAX);
    Recording *recording = NULL;
    Error error;
    for (int turn = 100000; !recording || !recording->scene_text; turn++) {
        recording_close(recording);
        recorder_event(recorder, "note", "", "");
        clock_sleep_until(clock_now() + 0.05);
        recorder_advance(recorder, turn);
        recording = recording_open(path, &(Notifier){0}, &error);
    }
    Scene *recorded = recording_scene(recording, &error);
    ck_assert(recorded->seed == 7 && recording->step == 0.005);
    ck_assert_str_eq(recording->origin, "test");
    scene_free(recorded);
    recording_close(recording);
    recorder_close(recorder);
    scene_free(scene);
}
