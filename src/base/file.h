// Whole files. These block, so they are not for the loop that holds a robot's links.
#ifndef GHOSTPOOL_BASE_FILE_H
#define GHOSTPOOL_BASE_FILE_H

#include "base/error.h"

#include <stddef.h>

// Returns the contents with a zero byte after them, for the caller to free. Pipes work too. Fails
// with ERROR_INPUT, also if there are more than `limit` bytes.
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

// Puts new contents in place in one step, once they are on the disk. Fails with ERROR_INPUT.
bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode, Error *error);

// Writes all of it, or sets errno.
bool file_write_all(int descriptor, const void *bytes, size_t size);

// Makes a private folder, and those above it. Fails with ERROR_INPUT.
bool folder_make(const char *path, Error *error);

// Waits until the names in a folder are on the disk.
void folder_sync(const char *path);

// `name` as the file `base` would mean it. The caller frees it.
char *path_beside(const char *base, const char *name);

#endif
