// What an MCAP file (https://mcap.dev/spec) holds. Times are nanoseconds since an epoch of the
// file's choosing. None of these owns what it points to, and a NULL text counts as empty.
#ifndef GHOSTPOOL_RECORD_MCAP_TYPES_H
#define GHOSTPOOL_RECORD_MCAP_TYPES_H

#include <stddef.h>
#include <stdint.h>

// In bytes. The reader takes anything larger for damage, so the writer refuses it.
enum {
    MCAP_LARGEST_CHUNK = 256 << 20, // unpacked
    MCAP_LARGEST_MESSAGE = 128 << 20,
    MCAP_LARGEST_METADATA = 16 << 20,
    MCAP_LARGEST_CATALOG = 32 << 20,      // all schemas and channels together
    MCAP_LARGEST_ATTACHMENT_HEAD = 16384, // its name and media type; its data has no limit
};

typedef struct {
    const char *key, *value;
} McapPair;

typedef struct {
    const char *name; // NULL for no schema
    const char *encoding;
    const void *data;
    size_t size;
} McapSchema;

typedef struct {
    const char *topic, *encoding;
    McapSchema schema;
    const McapPair *pairs;
    size_t pair_count;
} McapChannel;

typedef struct {
    uint16_t channel;
    uint32_t sequence;
    uint64_t log_time, publish_time;
    const void *data;
    size_t size;
} McapMessage;

typedef struct {
    const char *name, *media_type;
    uint64_t log_time, create_time;
    uint64_t size;
    const void *data; // if NULL, the bytes are in the file `descriptor`, from `offset`
    int descriptor;
    uint64_t offset;
} McapAttachment;

typedef struct {
    const char *name;
    const McapPair *pairs;
    size_t pair_count;
} McapMetadata;

#endif
