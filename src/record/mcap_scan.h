// Checks the records of a file's data section, and finds the next good one after damage.
#ifndef GHOSTPOOL_RECORD_MCAP_SCAN_H
#define GHOSTPOOL_RECORD_MCAP_SCAN_H

#include "record/mcap_input.h"

#include <zstd.h>

typedef struct {
    McapInput input;
    uint64_t limit;  // where the data ends, or else the file
    uint64_t wasted; // work spent on false leads
    bool chunked;    // a chunk has been seen
    bool foreign;    // its header names another program
    ZSTD_DCtx *zstd;
    McapBuffer contents;
    McapPair *pairs;
} McapScanner;

typedef enum {
    MCAP_RECORD_GOOD,
    MCAP_RECORD_SPOILT, // its lengths agree with each other, but its contents are bad or cut off
    MCAP_RECORD_BROKEN,
    MCAP_RECORD_LZ4,
} McapVerdict;

// What it points to lasts until the scanner or its input is next used.
typedef struct {
    McapFrame frame;
    uint64_t known_end; // where the fields that we understand end
    bool too_large;     // a chunk that is spoilt by passing MCAP_LARGEST_CHUNK
    McapCursor body;    // of a schema, channel, message or data end; or a chunk's records, unpacked
    McapAttachment attachment;
    McapMetadata metadata;
} McapRecord;

// Fails with ERROR_INPUT.
bool mcap_scanner_open(McapScanner *scanner, const char *path, Error *error);
void mcap_scanner_close(McapScanner *scanner);

McapVerdict mcap_scan_record(McapScanner *scanner, uint64_t start, McapRecord *record);

// The start of the first good chunk, attachment or metadata from `start` up to `end`, or else
// `end`. It gives up on a file that is made of false leads.
uint64_t mcap_scan_search(McapScanner *scanner, uint64_t start, uint64_t end);

// Where to go on after a record that was not good.
uint64_t mcap_scan_recover(McapScanner *scanner, McapFrame frame, McapVerdict verdict);

#endif
