// Makes an MCAP file from a list of steps, so that CRCs and zstd do not stand between a mutation
// and the messages. A step is a letter, a 16-bit size and that many bytes:
//
//     R       a gpool.Robot, whose samples follow       S  a sample
//     a to l  a message of another type                 T  the log time of what follows
//     A       an attachment: its name, 0, its data      M  metadata: name, 0, key, 0, value
//     Y       ends a chunk                              C  cuts the file to this size
//     X       an offset, and bytes to put there
#ifndef GHOSTPOOL_TESTS_FUZZ_MCAP_SCRIPT_H
#define GHOSTPOOL_TESTS_FUZZ_MCAP_SCRIPT_H

#include "record/mcap_types.h"

#include <stdbool.h>

// Of a file's messages, in order. A zeroed one has none.
typedef struct {
    uint64_t count;
    uint32_t crc;
} MessageSum;

void message_sum_add(MessageSum *sum, const McapMessage *message);

typedef struct {
    MessageSum written;
    bool cut, damaged;
} ScriptedFile;

ScriptedFile mcap_script_run(const uint8_t *steps, size_t size, const char *path);

#endif
