// Recordings: read, sought, repaired, played, exported and judged. The first byte's bits choose
// among these uses. The rest is a file if it starts as MCAP does, and else the steps that make one.
#include "base/memory.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/mcap_script.h"
#include "record/mcap_bytes.h"
#include "record/mcap_repair.h"
#include "record/playback.h"
#include "report/page.h"
#include "report/ros2.h"
#include "report/tables.h"
#include "trial/verdict.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

enum { REPAIRS = 1, PLAYS = 2, WRITES_TABLE = 4, WRITES_TABLES = 8, WRITES_BAG = 16, JUDGES = 32 };

static const char SCENE[] =
    "format: 1\n"
    "pool: {size: [10, 5, 2]}\n"
    "obstacles: [{name: ball, shape: sphere, radius: 0.5, position: [3, 0, 1]}]\n"
    "robots: [{name: tb}, {name: auv, model: kinematic, count: 2, spacing: 2}]\n"
    "checks: {no_collision: true, clearance: 0.2, within: 9, "
    "reach: [{name: goal, position: [2, 0, 1], radius: 1}]}\n";

typedef struct {
    bool read;
    MessageSum messages;
    size_t losses;
    uint64_t last_time;
} Reading;

static Reading read_from(McapReader *reader, uint64_t time) {
    Reading reading = {0};
    McapItem item;
    Error error;
    mcap_reader_seek(reader, time);
    while ((reading.read = mcap_reader_next(reader, &item, &error)) && item.kind) {
        reading.losses += item.kind == MCAP_ITEM_LOSS;
        REQUIRE(item.kind != MCAP_ITEM_LOSS || item.loss.text[0]);
        if (item.kind != MCAP_ITEM_MESSAGE)
            continue;
        REQUIRE(item.message.log_time >= time && item.channel->topic);
        message_sum_add(&reading.messages, &item.message);
        reading.last_time = item.message.log_time;
    }
    return reading;
}

static bool same_messages(MessageSum a, MessageSum b) {
    return a.count == b.count && a.crc == b.crc;
}

static Reading read_file(const char *path, bool is_sound) {
    Error error;
    McapReader *reader = mcap_reader_open(path, &error);
    if (!reader)
        return (Reading){0};
    Reading whole = read_from(reader, 0), end = read_from(reader, whole.last_time);
    REQUIRE(!is_sound || whole.messages.count == 0 || end.messages.count > 0);
    mcap_reader_close(reader);
    return whole;
}

static void repair(const char *path, const char *copy, Reading before) {
    McapRepairCounts counts;
    Error error;
    if (!mcap_repair(path, copy, true, &(Notifier){0}, &counts, &error)) {
        REQUIRE(!before.read);
        return;
    }
    Reading after = read_file(copy, true);
    REQUIRE(after.read && after.losses == 0 && counts.losses == before.losses);
    REQUIRE(same_messages(after.messages, before.messages));
}

static void play(Recording *recording) {
    Playback playback;
    playback_start(&playback, recording, 2, 0);
    playback_seek(&playback, playback_length(&playback) / 2, 0);
    for (double now = 0; !playback.ended;) {
        double wake_at = INFINITY;
        const Record *record = playback_next(&playback, now, &wake_at);
        if (record)
            REQUIRE(record->time >= 0 && record->time <= playback_length(&playback));
        else
            now = wake_at + 1;
    }
}

static void write_tables(Recording *recording, const char *folder) {
    Error error;
    REQUIRE(tables_write_each(recording, FRAME_ENU, folder, false, &error));
    DIR *listing = opendir(folder);
    REQUIRE(listing);
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

static void judge(Recording *recording, size_t robot, FILE *output) {
    Error error;
    Scene *scene = scene_parse("scene.yaml", SCENE, &error);
    REQUIRE(scene);
    Review *review = memory_new(1, sizeof *review);
    if (review_open(review, &(ReviewSetup){recording, scene, robot, .truth = NULL}, &error)) {
        REQUIRE(!recording->gap || verdict_of(&review->trial).outcome == OUTCOME_INCONCLUSIVE);
        verdict_write_json(output, &review->trial, "ghost");
        page_write(output, review);
    }
    review_close(review);
    free(review);
    scene_free(scene);
}

static void use(Recording *recording, unsigned uses, const char *copy, const char *folder) {
    char *text = NULL;
    size_t size = 0, robot = 0;
    FILE *output = memory_checked(open_memstream(&text, &size));
    Error error;
    bool has_robot = recording_pick_robot(recording, NULL, &robot, &error);
    for (unsigned each = PLAYS; each <= JUDGES; each *= 2) {
        recording_seek(recording, 0);
        if (each & uses & PLAYS)
            play(recording);
        else if (each & uses & WRITES_TABLE && has_robot)
            tables_write_aligned(recording, robot, FRAME_NED, uses & PLAYS ? 0.25 : 0, output);
        else if (each & uses & WRITES_TABLES)
            write_tables(recording, folder);
        else if (each & uses & WRITES_BAG)
            REQUIRE(ros2_export(recording, copy, true, &error));
        else if (each & uses & JUDGES && has_robot)
            judge(recording, robot, output);
    }
    fclose(output);
    REQUIRE(!(uses & JUDGES) || uses & WRITES_TABLE || !strstr(text, "<script"));
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    char *path = string_copy(fuzz_file("run.mcap", data + 1, size - 1));
    char *copy = string_format("%s.copy", path), *folder = string_format("%s.tables", path);
    ScriptedFile file = data[1] == (uint8_t)MCAP_MAGIC[0]
                            ? (ScriptedFile){.damaged = true}
                            : mcap_script_run(data + 1, size - 1, path);
    Reading reading = read_file(path, !file.damaged);
    if (!file.damaged) {
        REQUIRE(reading.read && (reading.losses > 0) == file.cut);
        REQUIRE(file.cut ? reading.messages.count <= file.written.count
                         : same_messages(reading.messages, file.written));
    }
    if (data[0] & REPAIRS)
        repair(path, copy, reading);
    Error error = {0};
    Recording *recording = recording_open(path, &(Notifier){0}, &error);
    REQUIRE(recording ? reading.losses == 0 || recording->gap : error.text[0]);
    if (recording)
        use(recording, data[0], copy, folder);
    recording_close(recording);
    free(path);
    free(copy);
    free(folder);
    return 0;
}
