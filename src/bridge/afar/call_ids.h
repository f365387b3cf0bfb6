// The requests that a bridge with a replica makes on either of its lines, besides the session's.
#ifndef GHOSTPOOL_BRIDGE_AFAR_CALL_IDS_H
#define GHOSTPOOL_BRIDGE_AFAR_CALL_IDS_H

#include "client/session.h"

#define AFAR_ID(kind) (FIRST_CALL_ID + FIRST_CALL_ID / 8 + ((uint64_t)(kind) << 48))
#define ID_UNHEEDED AFAR_ID(0)
#define ID_OF_BUNDLE AFAR_ID(1)
#define ID_OF_EDITS AFAR_ID(2)
#define ID_OF_NEWS (ID_OF_EDITS + 1)
// These are each the first of many.
#define ID_OF_PARTS AFAR_ID(3)
#define ID_OF_PEEKS AFAR_ID(4)
#define ID_OF_PINGS AFAR_ID(5)

// `body` is NULL for an empty one. The session's own heartbeats and joins go on as if it had not
// spoken, since only their refusals are heeded.
static inline bool afar_ask(Session *session, uint64_t id, Gpool__Request__BodyCase kind,
                            void *body, double now) {
    Gpool__Empty empty = GPOOL__EMPTY__INIT;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = id;
    request.body_case = kind;
    request.heartbeat = body ? body : &empty; // the bodies share one pointer
    double spoke = session->spoke;
    bool sent = session_send(session, &request, now);
    session->spoke = spoke;
    return sent;
}

#endif
