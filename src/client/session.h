// An agent's conversation with a world: it joins, keeps the line alive, and joins again by itself
// after a break. It takes bytes and a time, and does no I/O of its own.
#ifndef GHOSTPOOL_CLIENT_SESSION_H
#define GHOSTPOOL_CLIENT_SESSION_H

#include "base/error.h"
#include "base/frame.h"
#include "net/messages.h"
#include "net/packet.h"

typedef struct {
    Outlet outlet;
    Notifier notifier;
    uint64_t token;  // random
    double patience; // seconds of silence after which the world counts as lost
    // Asks for a new connection in place of one that has gone quiet.
    void (*renew)(void *context);
    void (*sensed)(void *context, uint64_t id, const SenseReply *reply, double now);
    void *context;
} SessionSetup;

typedef struct {
    SessionSetup setup;
    RobotSpec robot;
    bool joined, has_joined;
    Error refusal; // the newest reason for not being let in
    double heard, spoke, renewed;
    Unpacker unpacker;
} Session;

void session_start(Session *session, const SessionSetup *setup, const RobotSpec *robot, double now);
// Says goodbye, if it is joined.
void session_end(Session *session);

void session_receive(Session *session, const uint8_t *bytes, size_t size, double now);

// Does what is due, and returns when to call again. Call it also when the connection changes.
double session_advance(Session *session, double now);

// False if it is not joined or the message could not be sent. `id` must not be 0.
bool session_sense(Session *session, uint64_t id, const SenseRequest *request, double now);

// For when the caller knows that the world has gone.
void session_lose(Session *session, double now);

#endif
