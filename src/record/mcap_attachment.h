// An attachment's bytes, wherever they are. These block, and fail with ERROR_INPUT.
#ifndef GHOSTPOOL_RECORD_MCAP_ATTACHMENT_H
#define GHOSTPOOL_RECORD_MCAP_ATTACHMENT_H

#include "base/error.h"
#include "record/mcap_types.h"

// Copies `size` bytes from `start`, which must all lie within the attachment.
bool mcap_attachment_read(const McapAttachment *attachment, uint64_t start, void *bytes,
                          size_t size, Error *error);

// All of it with a zero byte after, for the caller to free; NULL if it is over `limit` bytes.
char *mcap_attachment_load(const McapAttachment *attachment, size_t limit, Error *error);

// Points the attachment at a regular file's bytes. The caller closes its `descriptor`.
bool mcap_attachment_open(McapAttachment *attachment, const char *path, Error *error);

#endif
