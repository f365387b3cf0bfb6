#include "protocols/tlog.h"

#include <errno.h>

enum { STAMP = 8, OPENING = STAMP + 3 };

// A record that claims to be this long after the first is damage, in microseconds.
static const uint64_t LONGEST_LOG = 30ull * 24 * 3600 * 1000000;
// A step this long is believed only if the next record bears it out.
static const uint64_t LONGEST_STEP = 5000000;

bool tlog_open(Tlog *log, const char *path, Error *error) {
    *log = (Tlog){.file = fopen(path, "rbe")};
    return log->file || FAIL(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
}

void tlog_close(Tlog *log) {
    if (log->file)
        fclose(log->file);
}

static uint64_t stamp_of(const uint8_t *record) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < STAMP; i++)
        stamp = stamp << 8 | record[i];
    return stamp;
}

// Returns the frame's size, or 0 at the end. After damage it moves on a byte at a time, to
// something that looks like a time and a header.
static size_t read_record(Tlog *log, uint8_t record[STAMP + MAVLINK_LARGEST_FRAME]) {
    size_t have = fread(record, 1, OPENING, log->file);
    while (have == OPENING) {
        size_t size = record[0] == 0 ? mavlink_frame_size(record + STAMP) : 0;
        if (size > 0) {
            have += fread(record + OPENING, 1, STAMP + size - OPENING, log->file);
            if (have == STAMP + size)
                return size;
            break;
        }
        log->stray_bytes++;
        memmove(record, record + 1, --have);
        have += fread(record + have, 1, 1, log->file);
    }
    log->stray_bytes += have;
    return 0;
}

// A frame's check does not cover its time. True where there is no next one to ask, as in a pipe.
static bool next_bears_out(Tlog *log, uint64_t stamp) {
    uint8_t next[STAMP];
    long place = ftell(log->file);
    if (place < 0)
        return true;
    bool has_next = fread(next, 1, STAMP, log->file) == STAMP;
    fseek(log->file, place, SEEK_SET);
    return !has_next || stamp_of(next) + LONGEST_STEP - stamp < LONGEST_LOG;
}

static void take_time(Tlog *log, uint64_t stamp) {
    if (!log->has_time) {
        log->first_time = stamp;
        log->has_time = next_bears_out(log, stamp);
    }
    uint64_t since = stamp - log->first_time;
    double time = (double)since / 1e6, step = time - log->time;
    if (since < LONGEST_LOG && step > 0 &&
        (step < (double)LONGEST_STEP / 1e6 || next_bears_out(log, stamp)))
        log->time = time;
}

bool tlog_next(Tlog *log, MavlinkMessage *message) {
    uint8_t record[STAMP + MAVLINK_LARGEST_FRAME];
    for (size_t size; (size = read_record(log, record)) > 0;) {
        if (MAVLINK_FRAMING.scan(record + STAMP, size).kind != SCAN_FRAME) {
            log->bad_frames++;
            continue;
        }
        log->records++;
        take_time(log, stamp_of(record));
        mavlink_decode(record + STAMP, message);
        return true;
    }
    return false;
}
