// A ground station's telemetry log: MAVLink frames, each after its time. Read in constant memory.
#ifndef GHOSTPOOL_PROTOCOLS_TLOG_H
#define GHOSTPOOL_PROTOCOLS_TLOG_H

#include "base/error.h"
#include "protocols/mavlink.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    uint64_t records, bad_frames, stray_bytes; // a last record that is cut short is stray
    uint64_t first_time;                       // Unix microseconds
    bool has_time;                             // `first_time` is believed
    double time;                               // seconds since the first record; never goes back
} Tlog;

// Fails with ERROR_INPUT. Call tlog_close whatever happens.
bool tlog_open(Tlog *log, const char *path, Error *error);
void tlog_close(Tlog *log);

// The next message that passes its check, or false at the end.
bool tlog_next(Tlog *log, MavlinkMessage *message);

#endif
