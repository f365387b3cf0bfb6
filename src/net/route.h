// The way back to whoever sent a message to a ROUTER socket.
#ifndef GHOSTPOOL_NET_ROUTE_H
#define GHOSTPOOL_NET_ROUTE_H

#include "net/packet.h"

typedef struct {
    uint8_t size;
    uint8_t peer[255];
} Route;

bool route_equal(const Route *a, const Route *b);

// As Outlet.
typedef struct {
    bool (*send)(void *context, const Route *route, const uint8_t *bytes, size_t size);
    void *context;
} RoutedOutlet;

bool routed_send(const RoutedOutlet *outlet, const Route *route, const ProtobufCMessage *message);

#endif
