// An agent's side of the command link: it posts packets, and collects the mail so that each piece
// comes once and in order, across breaks in the connection too. It does no I/O of its own.
#ifndef GHOSTPOOL_CLIENT_COURIER_H
#define GHOSTPOOL_CLIENT_COURIER_H

#include "client/session.h"

// Start it with only the first four set, and put it in a session. It must not move.
typedef struct Courier {
    // False if there is no room; it is then offered again. Neither may send.
    bool (*take)(void *context, const Gpool__Fate *fate, double now);
    // The reply to courier_post: `posted`, or a refusal. May be NULL.
    void (*settle)(void *context, uint64_t id, const Gpool__Reply *reply, double now);
    void *context;
    bool witness; // as in Collect

    uint64_t overflowed, unwitnessed; // as in Mail, over all mailboxes
    // Private.
    uint64_t mailbox, next, posts;
    uint64_t told_overflowed, told_unwitnessed;
    double collect_at;
} Courier;

// Returns the request's id, or 0 if it could not be sent.
uint64_t courier_post(Courier *courier, Session *session, Gpool__Post *post, double now);

// For the session. The first is whether the reply was the courier's; the second returns when to
// call again.
bool courier_receive(Courier *courier, Session *session, const Gpool__Reply *reply, double now);
double courier_advance(Courier *courier, Session *session, double now);

#endif
