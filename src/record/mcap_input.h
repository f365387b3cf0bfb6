// The reader's file, seen through a window. Its size is fixed when it is opened. Calls block.
#ifndef GHOSTPOOL_RECORD_MCAP_INPUT_H
#define GHOSTPOOL_RECORD_MCAP_INPUT_H

#include "base/error.h"
#include "record/mcap_bytes.h"

enum { MCAP_WINDOW_SIZE = 65536 };

typedef struct {
    int descriptor;
    uint64_t size;
    McapBuffer window;
    uint64_t window_start;
    uint64_t work; // bytes read or checked so far
} McapInput;

// Fails with ERROR_INPUT, also for anything but a regular file.
bool mcap_input_open(McapInput *input, const char *path, Error *error);
void mcap_input_close(McapInput *input);

// `size` bytes, or as many as the file has, until the next call. Do not change them. Those that the
// disk cannot give are zeros, and so look like any other damage.
McapCursor mcap_input_view(McapInput *input, uint64_t offset, size_t size);

// Continues `crc` over the bytes from `start` up to `end`.
uint32_t mcap_input_crc(McapInput *input, uint32_t crc, uint64_t start, uint64_t end);

// Where a record is. Offsets are from the start of the file.
typedef struct {
    uint8_t opcode;
    uint64_t start, body, length;
    bool fits; // it ends by the limit
} McapFrame;

McapFrame mcap_input_frame(McapInput *input, uint64_t start, uint64_t limit);

#endif
