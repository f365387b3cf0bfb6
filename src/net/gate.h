// The server's one port. It lets in only known CURVE keys, and knows which live connection each
// message came on, so that nothing reaches a stranger who takes over a departed client's route.
// Nothing here waits. One thread owns it.
#ifndef GHOSTPOOL_NET_GATE_H
#define GHOSTPOOL_NET_GATE_H

#include "net/identity.h"
#include "net/packet.h"

#include <stdint.h>
#include <zmq.h>

enum {
    LARGEST_REQUEST = 256 << 10,
    LARGEST_BACKLOG = 32 << 20,  // bytes of large messages on their way to one client
    LONGEST_CLIENT_SILENCE = 15, // seconds
    GATE_DESCRIPTORS = 3,
};

typedef enum {
    GATE_DROP_UNKNOWN_KEY,
    GATE_DROP_MULTIPART,
    GATE_DROP_DEPARTED, // to or from a connection that has ended
    GATE_DROP_NOT_READING,
    GATE_DROP_ENDLESS,
    GATE_DROP_MUTE,
    GATE_DROP_CAUSES,
} GateDrop;
extern const char *const GATE_DROP_NAMES[];

typedef struct {
    bool (*knows)(void *context, const char *key);
    // A connection's first message. Returns what the caller wants to know it by, or NULL to hang
    // up. `id` is never 0 and never used again.
    void *(*arrived)(void *context, const char *key, uint64_t id);
    // Comes only from gate_service or gate_receive.
    void (*departed)(void *context, void *client);
    void *context;
} Doorman;

typedef struct Gate Gate;

// Fails with ERROR_LINK.
Gate *gate_open(void *context, const char *address, const char *secret_key, Doorman doorman,
                Error *error);
void gate_close(Gate *gate);

// With the port that it got, if 0 was asked for.
const char *gate_address(const Gate *gate);

// The first is for gate_receive, as socket_descriptor. Call gate_service when another is readable.
void gate_descriptors(const Gate *gate, int descriptors[GATE_DESCRIPTORS]);
void gate_service(Gate *gate);

// Call it several times a second. It ends connections that are silent from their start, and those
// whose message goes on and on: ZeroMQ limits each frame, but keeps any number until the last.
void gate_keep(Gate *gate, double now);

// False if no message waits. `*client` is NULL if the message was dropped.
bool gate_receive(Gate *gate, zmq_msg_t *message, void **client);

// NULL once the connection has ended.
void *gate_find(Gate *gate, uint64_t id);

// False if it was dropped.
bool gate_send(Gate *gate, uint64_t id, const void *bytes, size_t size);
bool gate_send_message(Gate *gate, uint64_t id, const ProtobufCMessage *message);
void gate_hang_up(Gate *gate, uint64_t id);

const uint64_t *gate_drops(const Gate *gate); // by GateDrop

#endif
