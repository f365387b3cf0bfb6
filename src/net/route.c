#include "net/route.h"

#include <string.h>

bool route_equal(const Route *a, const Route *b) {
    return a->badge.connection == b->badge.connection && a->size == b->size &&
           memcmp(a->peer, b->peer, a->size) == 0;
}

typedef struct {
    const RoutedOutlet *outlet;
    Route route;
} Addressed;

static bool send_addressed(void *context, const uint8_t *bytes, size_t size) {
    const Addressed *to = context;
    return to->outlet->send(to->outlet->context, &to->route, bytes, size);
}

bool routed_send(const RoutedOutlet *outlet, const Route *route, const Gpool__Reply *reply) {
    Addressed to = {outlet, *route};
    to.route.badge.tick = reply->tick;
    to.route.badge.body = reply->body_case;
    return outlet_send(&(Outlet){send_addressed, &to}, &reply->base);
}

Gpool__Reply *reply_refusal(PlainReply *room, Gpool__Refusal__Cause cause, const char *text) {
    gpool__reply__init(&room->reply);
    gpool__refusal__init(&room->refusal);
    room->refusal.cause = cause;
    room->refusal.text = (char *)text;
    room->reply.body_case = GPOOL__REPLY__BODY_REFUSAL;
    room->reply.refusal = &room->refusal;
    return &room->reply;
}

Gpool__Reply *reply_done(PlainReply *room, const char *note) {
    gpool__reply__init(&room->reply);
    gpool__done__init(&room->done);
    room->done.note = (char *)note;
    room->reply.body_case = GPOOL__REPLY__BODY_DONE;
    room->reply.done = &room->done;
    return &room->reply;
}

const Gpool__Request *unpack_request(Unpacker *unpacker, const uint8_t *bytes, size_t size,
                                     PlainReply *refusal) {
    const Gpool__Request *request = unpack(unpacker, &gpool__request__descriptor, bytes, size);
    if (!request || size == 0)
        reply_refusal(refusal, CAUSE(MALFORMED), "that is not a Request message");
    else if (request->version != GPOOL__PROTOCOL__PROTOCOL_VERSION)
        reply_refusal(refusal, CAUSE(VERSION),
                      "that protocol version is not understood; this server speaks version 1");
    else if (request->body_case == GPOOL__REQUEST__BODY__NOT_SET)
        reply_refusal(refusal, CAUSE(MALFORMED),
                      "that request is empty, or is newer than this server");
    else
        return request;
    refusal->reply.id = request ? request->id : 0;
    return NULL;
}
