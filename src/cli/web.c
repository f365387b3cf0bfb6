// The page's processes. See web/handover.h for what they are handed.
#include "cli/command.h"
#include "host/bundle.h"
#include "host/confine.h"
#include "web/feed.h"
#include "web/serve.h"

#include <stdlib.h>

static bool serve_browsers(const Arguments *arguments, Error *error) {
    (void)arguments;
    Handover *handover = handover_read(error);
    bool served = handover && web_serve(handover, error);
    free(handover);
    return served;
}

const Command WEB_COMMAND = {"web", "", 0, 0, .run = serve_browsers};

static bool feed_browsers(const Arguments *arguments, Error *error) {
    Handover *handover = handover_read(error);
    FeedSetup setup = {handover, arguments->operands[0], arguments->operands[1], bundle_open_scene};
    if (handover && setup.folder[0]) // it parses the same meshes as the world does
        confine_process(setup.folder, handover->source.memory_limit);
    bool fed = handover && web_feed(&setup, error);
    free(handover);
    return fed;
}

const Command WEB_FEED_COMMAND = {"web-feed", "WORLD FOLDER", 2, 2, .run = feed_browsers};
