// What the viewer asks of a live world over and over, beside its snapshots and edits. None is
// waited for: the next makes up for one that is lost.
#ifndef GHOSTPOOL_VIEWER_FEED_ASIDES_H
#define GHOSTPOOL_VIEWER_FEED_ASIDES_H

#include "client/session.h"
#include "viewer/feed/feed.h"

// Does nothing unless a sensor is chosen.
void asides_peek(Session *session, const Showcase *showcase, double clock);
void asides_drive(Session *session, Gpool__VehicleOrder *order, double clock);

// For Connection.take_reply, with the Feed as its context.
void asides_take_reply(void *context, const Gpool__Reply *reply);

#endif
