// A recording's vehicles and messages.
#ifndef GHOSTPOOL_VIEWER_FEED_REPLAY_TRAFFIC_H
#define GHOSTPOOL_VIEWER_FEED_REPLAY_TRAFFIC_H

#include "viewer/feed/skim.h"

// Gives an empty replica the scene's vehicles, and the trails and counts that there were at a stop.
void replay_traffic_start(Feed *feed, const Recording *recording, const Skim *skim, size_t stop);
// Passes over records of other things.
void replay_traffic_take(Feed *feed, const Record *record);
// Call it once the records that are due have been taken, and the world's time is set.
void replay_traffic_settle(Feed *feed);

#endif
