#include "net/route.h"

#include <string.h>

bool route_equal(const Route *a, const Route *b) {
    return a->size == b->size && memcmp(a->peer, b->peer, a->size) == 0;
}

typedef struct {
    const RoutedOutlet *outlet;
    const Route *route;
} Addressed;

static bool send_addressed(void *context, const uint8_t *bytes, size_t size) {
    const Addressed *to = context;
    return to->outlet->send(to->outlet->context, to->route, bytes, size);
}

bool routed_send(const RoutedOutlet *outlet, const Route *route, const ProtobufCMessage *message) {
    return outlet_send(&(Outlet){send_addressed, &(Addressed){outlet, route}}, message);
}
