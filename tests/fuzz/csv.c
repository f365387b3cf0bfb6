// Logs of readings, as CSV and as a ground station's .tlog, and the CSV that we write.
#include "base/memory.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/robot_line.h"
#include "protocols/reading_log.h"
#include "protocols/tlog.h"

#include <string.h>

static void require_place(const Error *error, const char *path) {
    size_t length = strlen(path);
    REQUIRE(error->kind == ERROR_INPUT && strncmp(error->text, path, length) == 0);
    char *end = NULL;
    REQUIRE(error->text[length] == ':' && strtoul(error->text + length + 1, &end, 10) > 0);
    REQUIRE(*end == ':' && strtoul(end + 1, &end, 10) > 0 && *end == ':' && end[2]);
    REQUIRE(!strpbrk(error->text, "\n\r\x1b"));
}

static void write_row(FILE *output, const ReadingLog *log, const Sample *sample) {
    Result result = {.time = sample->time, .count = sample->count};
    REQUIRE(isfinite(sample->time) && sample->count <= log->layout.count);
    for (size_t i = 0; i < sample->count; i++) {
        RealReading real = sample->readings[i];
        REQUIRE(!(real.range <= 0));
        REQUIRE(!reading_is_hit(real.range) || real.range < LINE_ROBOT.sensors[real.sensor].max);
        result.readings[i] = (FusedReading){real.sensor, .fused = {real.range}};
    }
    fused_log_write_row(output, &log->layout, text_cells_pose(log->cells), &result);
}

// Returns how many rows there are before any error, and writes them out as `fuse` does.
static size_t copy_log(const char *path, bool ranges_optional, FILE *output, Error *error) {
    ReadingLog log;
    Sample sample;
    size_t rows = 0;
    if (!reading_log_open(&log, path, text_layout(&LINE_ROBOT, FRAME_ENU), ranges_optional, error))
        return 0;
    fused_log_write_header(output, &log.layout);
    for (; reading_log_next(&log, &sample, error) == CSV_ROW; rows++)
        write_row(output, &log, &sample);
    reading_log_close(&log);
    return rows;
}

typedef struct {
    char *text;
    size_t size, rows;
    Error error;
} Copy;

static Copy copy_of(const void *bytes, size_t size, bool ranges_optional) {
    Copy copy = {0};
    const char *path = fuzz_file("log.csv", bytes, size);
    FILE *output = memory_checked(open_memstream(&copy.text, &copy.size));
    copy.rows = copy_log(path, ranges_optional, output, &copy.error);
    fclose(output);
    if (copy.error.kind)
        require_place(&copy.error, path);
    return copy;
}

static void read_tlog(const uint8_t *data, size_t size) {
    Tlog log;
    MavlinkMessage message;
    Error error;
    REQUIRE(tlog_open(&log, fuzz_file("log.tlog", data, size), &error));
    for (double time = 0; tlog_next(&log, &message); time = log.time)
        REQUIRE(log.time >= time);
    REQUIRE(log.stray_bytes <= size);
    tlog_close(&log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] == 0)
        read_tlog(data, size);
    Copy first = copy_of(data, size, size % 4 > 0);
    if (first.rows > 0) {
        Copy second = copy_of(first.text, first.size, false);
        REQUIRE(!second.error.kind && second.rows == first.rows);
        free(second.text);
    }
    free(first.text);
    return 0;
}
