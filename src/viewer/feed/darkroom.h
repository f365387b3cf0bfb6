// Makes the pictures that no world sends, from the viewer's own copy of the geometry: a virtual
// vehicle's, and a recording's. A recorded ping gives all three stages, and all else only the
// ghost's.
#ifndef GHOSTPOOL_VIEWER_FEED_DARKROOM_H
#define GHOSTPOOL_VIEWER_FEED_DARKROOM_H

#include "viewer/feed/feed.h"

enum { MOST_KEPT_PINGS = 16 };

// A zeroed one is ready.
typedef struct {
    Gpool__RecordedPing *pings[MOST_KEPT_PINGS]; // each sonar's newest
    // Of the last picture.
    uint64_t changes;
    double made, time; // on the machine's clock, and the feed's
} Darkroom;

void darkroom_clear(Darkroom *darkroom);
// Passes over records of other things.
void darkroom_take(Darkroom *darkroom, const Record *record);

// Fills the feed's showcase a few times a second, unless the world does.
void darkroom_work(Darkroom *darkroom, Feed *feed, double clock);

#endif
