// The writer's file. It grows by whole records: what is added is either kept or taken back.
// Everything blocks, and fails with ERROR_INPUT.
#ifndef GHOSTPOOL_RECORD_MCAP_OUTPUT_H
#define GHOSTPOOL_RECORD_MCAP_OUTPUT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *path;
    int descriptor;
    uint64_t size, kept_size;
    uint32_t crc, kept_crc; // of the file's first `size` and `kept_size` bytes
    bool unsynced, name_synced;
} McapOutput;

bool mcap_output_open(McapOutput *output, const char *path, bool overwrite, Error *error);
void mcap_output_adopt(McapOutput *output, const char *path, int descriptor);
void mcap_output_close(McapOutput *output);

// A failure takes back everything since the last keep.
bool mcap_output_add(McapOutput *output, const void *bytes, size_t size, Error *error);
void mcap_output_keep(McapOutput *output);
void mcap_output_take_back(McapOutput *output);

bool mcap_output_sync(McapOutput *output, Error *error);

#endif
