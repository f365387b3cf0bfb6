#include "fuzz/support/mcap_script.h"

#include "base/memory.h"
#include "fuzz/support/fuzz.h"
#include "protocols/bytes.h"
#include "protocols/payload.h"
#include "record/format.h"
#include "record/mcap_bytes.h"
#include "record/mcap_writer.h"

#include <fcntl.h>
#include <unistd.h>

static const char *const TOPICS[][2] = {{"/events", "gpool.record.Event"},
                                        {"/world", "gpool.Witness"},
                                        {"/edits", "gpool.Witness"},
                                        {"/links", "gpool.record.LinkBytes"},
                                        {"/traffic", "gpool.Traffic"},
                                        {"/tb/navigation/imu", "gpool.NavigationReading"},
                                        {"/nearby", "gpool.Nearby"},
                                        {"/messages", "gpool.Fate"},
                                        {"/alignment", "gpool.record.Alignment"},
                                        {"/tb/sea/ctd", "gpool.SeaReading"},
                                        {"/sea/supply", "gpool.Supply"},
                                        {"/later", "gpool.Later"}};

typedef struct {
    McapWriter *writer;
    McapMessage last[COUNT_OF(TOPICS)], last_sample;
    uint64_t time;
    ScriptedFile file;
} Script;

void message_sum_add(MessageSum *sum, const McapMessage *message) {
    sum->count++;
    sum->crc = mcap_crc(sum->crc, &message->log_time, sizeof message->log_time);
    sum->crc = mcap_crc(sum->crc, message->data, message->size);
}

static uint16_t add_channel(const Script *script, const char *topic, const char *type,
                            const char *robot) {
    const McapPair pairs[] = {{FORMAT_KEY, "1"}, {ROBOT_KEY, robot}};
    Error error;
    return mcap_writer_add_channel(
        script->writer, &(McapChannel){topic, "protobuf", {.name = type}, pairs, 2}, &error);
}

static void add_message(Script *script, McapMessage *last, const void *bytes, size_t size) {
    Error error;
    script->time += 100000000;
    *last = (McapMessage){last->channel, last->sequence + 1, script->time, 0, bytes, size};
    REQUIRE(mcap_writer_add_message(script->writer, last, &error));
    message_sum_add(&script->file.written, last);
}

// Several zeros follow the bytes.
static void write_step(Script *script, uint8_t letter, const char *bytes, size_t size) {
    const char *second = bytes + strlen(bytes) + 1;
    size_t topic = (size_t)letter - 'a';
    Error error;
    if (letter == 'R') {
        char *hex = memory_new(2 * size + 1, 1);
        payload_as_hex((const uint8_t *)bytes, size, hex);
        script->last_sample = (McapMessage){
            .channel = add_channel(script, "/tb/samples", "gpool.record.Sample", hex)};
        free(hex);
    } else if (letter == 'S' && script->last_sample.channel) {
        add_message(script, &script->last_sample, bytes, size);
    } else if (topic < COUNT_OF(TOPICS)) {
        if (!script->last[topic].channel)
            script->last[topic].channel =
                add_channel(script, TOPICS[topic][0], TOPICS[topic][1], "");
        add_message(script, &script->last[topic], bytes, size);
    } else if (letter == 'T') {
        memcpy(&script->time, bytes, sizeof script->time);
    } else if (letter == 'A') {
        McapAttachment attachment = {bytes, .size = strlen(second), .data = second};
        mcap_writer_add_attachment(script->writer, &attachment, &error);
    } else if (letter == 'M') {
        McapPair pair = {second, second + strlen(second) + 1};
        REQUIRE(mcap_writer_add_metadata(script->writer, &(McapMetadata){bytes, &pair, 1}, &error));
    } else if (letter == 'Y') {
        REQUIRE(mcap_writer_sync(script->writer, &error));
    }
}

static void harm_step(Script *script, int file, uint8_t letter, const char *bytes, size_t size) {
    off_t offset = get_u16((const uint8_t *)bytes);
    if (letter == 'C' && offset < lseek(file, 0, SEEK_END))
        script->file.cut = ftruncate(file, offset) == 0;
    if (letter == 'X' && size > 2)
        script->file.damaged = pwrite(file, bytes + 2, size - 2, offset) > 0;
}

// Writes if `file` is negative, and else harms what was written.
static void go_through(Script *script, const uint8_t *steps, size_t size, int file) {
    for (size_t at = 0, length; at + 3 <= size; at += 3 + length) {
        length = get_u16(steps + at + 1) < size - at - 3 ? get_u16(steps + at + 1) : size - at - 3;
        char *bytes = memcpy(memory_new(length + 8, 1), steps + at + 3, length);
        if (file < 0)
            write_step(script, steps[at], bytes, length);
        else
            harm_step(script, file, steps[at], bytes, length);
        free(bytes);
    }
}

ScriptedFile mcap_script_run(const uint8_t *steps, size_t size, const char *path) {
    Error error;
    Script script = {mcap_writer_open(path, (McapWriterOptions){.overwrite = true}, &error),
                     .time = UINT64_C(1700000000000000000)};
    REQUIRE(script.writer);
    go_through(&script, steps, size, -1);
    REQUIRE(mcap_writer_close(script.writer, &error));
    int file = open(path, O_WRONLY | O_CLOEXEC);
    REQUIRE(file >= 0);
    go_through(&script, steps, size, file);
    close(file);
    return script.file;
}
