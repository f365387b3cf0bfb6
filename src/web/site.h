// The page of a server or a bridge, as its owner sees it. Browsers are served by a process of lower
// priority, which a thread here starts again if it dies, so nothing that they do reaches the owner.
#ifndef GHOSTPOOL_WEB_SITE_H
#define GHOSTPOOL_WEB_SITE_H

#include "synth/synthesizer.h"
#include "web/listener.h"

#include <limits.h>

typedef enum { SITE_OF_SERVER, SITE_OF_BRIDGE } SiteKind;

// Where the page's worlds are. It passes only between processes of one program.
typedef struct {
    SiteKind kind;
    Identity identity;     // has no keys for a bridge's own world
    uint64_t memory_limit; // for a process that reads a server's world, in bytes
    // A bridge's.
    char world[2 * NAME_SIZE]; // "TEAM/NAME" on a server, and else the scene's name
    char robot[NAME_SIZE];
    char scene_path[PATH_MAX]; // of its own world
} SiteSource;

// What a bridge says of itself, several times a second.
typedef struct {
    char state[16]; // as on its status line
    bool joined;
    SynthesizerTotals totals;
    uint64_t dropped;
    double waited; // the longest that a sample has, since the last report, in seconds
} BridgeReport;

typedef struct Site Site;

// Returns once the page is served. `scene_text` is "" but for a bridge's own world, and the
// notifier is called from another thread. Call signals_open first. NULL with the error.
Site *site_open(const WebOptions *options, const SiteSource *source, const char *scene_text,
                Notifier notifier, Error *error);
void site_close(Site *site); // accepts NULL

const char *site_url(const Site *site);

// Never waits: a report that finds no room is dropped, since the next one replaces it.
void site_report(Site *site, const BridgeReport *report);

#endif
