// The process that watches one world for all of its browsers. It may block and may read meshes,
// since only that world's picture waits for it.
#ifndef GHOSTPOOL_WEB_FEED_H
#define GHOSTPOOL_WEB_FEED_H

#include "ghostpool.pb-c.h"
#include "scene/scene.h"
#include "web/handover.h"

typedef struct {
    const Handover *handover;
    const char *world;
    const char *folder; // of a server's files; "" to fetch them into the user's cache
    // As bundle_open_scene, which is on this floor.
    Scene *(*open_bundle)(Gpool__File *const *files, size_t count, const char *folder,
                          Error *error);
} FeedSetup;

// Writes topics to FEED_OUTPUT_DESCRIPTOR until the process is killed, or until it fails.
bool web_feed(const FeedSetup *setup, Error *error);

#endif
