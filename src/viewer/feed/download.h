// Brings a server's world's files into the cache on a thread of its own, since the window must go
// on, and a vehicle be flown, however long that takes.
#ifndef GHOSTPOOL_VIEWER_FEED_DOWNLOAD_H
#define GHOSTPOOL_VIEWER_FEED_DOWNLOAD_H

#include "client/transfer.h"

typedef struct {
    bool fetched; // if not, only the error is set
    Error error;
    FileList files;
    bool may_edit;
} Delivery;

// Blocks. The caller clears the list of files, whatever happens.
Delivery download_now(const Identity *identity, const char *world, const char *cache);

typedef struct Download Download;

// Copies its arguments.
Download *download_start(const Identity *identity, const char *world, const char *cache);
// NULL until it has ended. The result lasts until download_drop.
const Delivery *download_result(const Download *download);
// Never waits; one that is under way is left to end by itself. Accepts NULL.
void download_drop(Download *download);

#endif
