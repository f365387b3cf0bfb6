// The way back to whoever sent a message to a world, and who that is.
#ifndef GHOSTPOOL_NET_ROUTE_H
#define GHOSTPOOL_NET_ROUTE_H

#include "base/robot_spec.h"
#include "ghostpool.pb-c.h"
#include "net/packet.h"

// A frame that the universe puts before each request, and gets back before each reply. It passes
// only between two processes of one program. It is all zero where there is no universe.
typedef struct {
    uint64_t connection, person;
    char who[NAME_SIZE]; // "TEAM/PERSON"
    // Set on the way back, so that the universe need not unpack the reply.
    uint64_t tick, body;
} Badge;

typedef struct {
    uint8_t size;
    uint8_t peer[255];
    Badge badge;
} Route;

bool route_equal(const Route *a, const Route *b);

// As Outlet.
typedef struct {
    bool (*send)(void *context, const Route *route, const uint8_t *bytes, size_t size);
    void *context;
} RoutedOutlet;

bool routed_send(const RoutedOutlet *outlet, const Route *route, const Gpool__Reply *reply);

// A reply whose body is a refusal or `done`, with room for that body. It borrows the text.
typedef struct {
    Gpool__Reply reply;
    Gpool__Refusal refusal;
    Gpool__Done done;
} PlainReply;

Gpool__Reply *reply_refusal(PlainReply *room, Gpool__Refusal__Cause cause, const char *text);
Gpool__Reply *reply_done(PlainReply *room, const char *note);

#define CAUSE(name) GPOOL__REFUSAL__CAUSE__##name
#define ACTION(name) GPOOL__EDIT__ACTION__##name

// Unpacks a request of this protocol's version. If it is not one, gives NULL and fills the refusal.
const Gpool__Request *unpack_request(Unpacker *unpacker, const uint8_t *bytes, size_t size,
                                     PlainReply *refusal);

#endif
