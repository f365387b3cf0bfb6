// Keeps a replica current from a world's snapshots:
//
//     session->detail = GPOOL__DETAIL__DETAIL_ROBOTS;
//     session_watch(session, period);
//     ...and in the listener:
//     if (!replica_take_snapshot(&replica, reply, now))
//         session->revision = 0;
#ifndef GHOSTPOOL_RECORD_REPLICA_FEED_H
#define GHOSTPOOL_RECORD_REPLICA_FEED_H

#include "ghostpool.pb-c.h"
#include "world/replica.h"

// The reply's body is a snapshot. What makes no sense in it is passed over. False if it shows that
// an earlier one was missed, so that everything should be asked for again.
bool replica_take_snapshot(Replica *replica, const Gpool__Reply *reply, double now);

#endif
