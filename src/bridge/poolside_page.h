// The bridge's page. All that it costs the bridge's loop is a report, sent without waiting.
#ifndef GHOSTPOOL_BRIDGE_POOLSIDE_PAGE_H
#define GHOSTPOOL_BRIDGE_POOLSIDE_PAGE_H

#include "bridge/world_line.h"
#include "web/site.h"

// A zeroed one serves nothing.
typedef struct {
    Site *site;
    double due;
    const char *state;          // as last reported
    double waited, last_waited; // the longest since the last report, and in the last that had any
} PoolsidePage;

// Does nothing unless the options ask for a page. The notifier is called from another thread.
bool poolside_page_open(PoolsidePage *page, const WebOptions *options, const WorldSource *world,
                        const WorldLine *line, const char *robot, Notifier notifier, Error *error);
void poolside_page_close(PoolsidePage *page);

static inline void poolside_page_count(PoolsidePage *page, const Result *result) {
    page->waited = greater(page->waited, result->waited);
}

// `state` is a literal. A change in it is told at once.
static inline bool poolside_page_is_due(const PoolsidePage *page, const char *state, double now) {
    return now >= page->due || state != page->state;
}

// Call it when that is true, if there is a site.
void poolside_page_report(PoolsidePage *page, const char *state, bool joined,
                          const SynthesizerTotals *totals, uint64_t dropped, double now);

#endif
