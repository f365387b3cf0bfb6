// What the page's processes are started with. `ghostpool web` serves browsers, and starts one
// `ghostpool web-feed WORLD FOLDER` for each world that any of them watches.
#ifndef GHOSTPOOL_WEB_HANDOVER_H
#define GHOSTPOOL_WEB_HANDOVER_H

#include "base/process.h"
#include "web/site.h"

enum {
    HANDOVER_DESCRIPTOR = FIRST_PASSED_DESCRIPTOR,
    WEB_LISTENER_DESCRIPTOR,
    WEB_REPORTS_DESCRIPTOR,
    FEED_OUTPUT_DESCRIPTOR = WEB_LISTENER_DESCRIPTOR,
};

// The first line that `web` writes once it serves.
#define WEB_READY "ready"

typedef struct {
    SiteSource source;
    char certificate[PATH_MAX], key[PATH_MAX]; // "" without TLS
    char token_file[PATH_MAX];                 // a bridge's
    char scene_text[];
} Handover;

// The caller frees it. NULL with ERROR_INPUT.
Handover *handover_read(Error *error);

#endif
