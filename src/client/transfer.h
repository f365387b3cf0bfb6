// Moves a world's files to and from a server, by their hashes. These block, and show a progress bar
// on standard error for any but the smallest.
#ifndef GHOSTPOOL_CLIENT_TRANSFER_H
#define GHOSTPOOL_CLIENT_TRANSFER_H

#include "base/manifest.h"
#include "client/connection.h"

// A zeroed one is empty.
typedef struct {
    size_t count;
    Gpool__File **files;
} FileList;

void file_list_clear(FileList *list);

// Sends what the server does not have yet, and lists every file in order.
bool transfer_up(Connection *connection, const ManifestFile *files, size_t count, FileList *list,
                 Error *error);

// Makes a world from a scene's text and the files that it needs. `label` starts its messages.
bool transfer_create_world(Connection *connection, const char *world, const char *label,
                           const char *text, const Manifest *needed, Error *error);

// Lists a world's files, and fetches those that the folder lacks into it.
bool transfer_down(Connection *connection, const char *world, const char *folder, FileList *list,
                   Error *error);

// Whether the folder has the file, whole.
bool transfer_is_cached(const char *folder, const Gpool__File *file);
// Moves a file that has arrived at `draft` to its place in the folder, if it is whole.
bool transfer_admit(const char *folder, const char *draft, const Gpool__File *file, Error *error);

// Makes the user's cache folder if need be. The caller frees the path. NULL with ERROR_INPUT.
char *transfer_cache_folder(Error *error);

#endif
