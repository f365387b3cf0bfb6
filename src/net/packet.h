// Packs and unpacks protobuf messages in memory that is used again, so that the steady flow of
// small messages allocates nothing.
#ifndef GHOSTPOOL_NET_PACKET_H
#define GHOSTPOOL_NET_PACKET_H

#include <protobuf-c/protobuf-c.h>
#include <stdalign.h>
#include <stdbool.h>

// A client drops its connection at a larger one.
enum { LARGEST_REPLY = 64 << 20 };

// Where a state machine's messages go. `send` never waits, and is false if it dropped the message.
typedef struct {
    bool (*send)(void *context, const uint8_t *bytes, size_t size);
    void *context;
} Outlet;

// False also if memory ran out.
bool outlet_send(const Outlet *outlet, const ProtobufCMessage *message);

// A zeroed one is ready.
typedef struct {
    alignas(16) uint8_t room[8192];
    size_t used, spilled_bytes;
    void *spilled;
} Unpacker;

// NULL if the bytes are not such a message, or would take many times their size in memory. The
// result lasts until the next call, or unpacker_clear. Submessages may be NULL.
void *unpack(Unpacker *unpacker, const ProtobufCMessageDescriptor *type, const uint8_t *bytes,
             size_t size);
void unpacker_clear(Unpacker *unpacker);

#endif
