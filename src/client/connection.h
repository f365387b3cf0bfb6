// A session on a socket: the thin loop that the bridge, the commands and the library share.
#ifndef GHOSTPOOL_CLIENT_CONNECTION_H
#define GHOSTPOOL_CLIENT_CONNECTION_H

#include "client/session.h"
#include "net/channel.h"

typedef struct {
    Channel *channel;
    Session session;
    bool to_server; // which limits a request's size, as a world of one's own does not
    double renewed;
    uint64_t renewals;
    Trouble told; // the trouble that the notifier last heard of
    uint64_t call_id;
    Gpool__Reply *answer; // to the last call
    // Gets the replies to the owner's other requests, until it returns. May be NULL.
    void (*take_reply)(void *context, const Gpool__Reply *reply);
    void *context;
} Connection;

// `world` is "" to talk only to the universe. Call connection_close whatever happens.
bool connection_open(Connection *connection, const Identity *identity, const char *world,
                     Error *error);
void connection_close(Connection *connection);

// Takes what has come and does what is due, without waiting. Returns when to call again, unless
// channel_descriptor is readable sooner.
double connection_pump(Connection *connection);

// Pumps until `done` is true, and fails with ERROR_LINK if that takes more than `timeout` seconds
// or the server turns out to be unreachable or to refuse us.
bool connection_wait(Connection *connection, bool (*done)(const void *context), const void *context,
                     double timeout, Error *error);

// Sends a request with this body and waits for its reply, which lasts until the next call. `world`
// is NULL for the connection's own. A refusal, or a reply of another kind, is a failure.
typedef struct {
    const char *world;
    Gpool__Request__BodyCase kind;
    const void *body; // NULL for an empty one
    Gpool__Reply__BodyCase wanted;
} Question;

#define ASK(world, kind, body, wanted)                                                             \
    ((Question){world, GPOOL__REQUEST__BODY_##kind, body, GPOOL__REPLY__BODY_##wanted})

const Gpool__Reply *connection_call(Connection *connection, Question question, double timeout,
                                    Error *error);

// Sends it without waiting, or is false. Pumping then sets `answer`.
bool connection_begin_call(Connection *connection, Question question);

#endif
