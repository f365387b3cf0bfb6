// An agent's conversation with a world: it joins or subscribes, keeps the line alive, and does so
// again by itself after a break. It takes bytes and a time, and does no I/O of its own.
#ifndef GHOSTPOOL_CLIENT_SESSION_H
#define GHOSTPOOL_CLIENT_SESSION_H

#include "base/error.h"
#include "base/sea_reading.h"
#include "ghostpool.pb-c.h"
#include "net/identity.h"
#include "net/messages.h"
#include "net/packet.h"

// Callbacks may be NULL. What they are given lasts until they return.
typedef struct {
    Notifier notifier;
    void (*sensed)(void *context, uint64_t id, const SenseReply *reply, double now);
    void (*snapshot)(void *context, const Gpool__Reply *reply, const uint8_t *bytes, size_t size);
    void *context;
} SessionListener;

typedef struct {
    Outlet outlet;
    SessionListener listener;
    struct Courier *courier; // NULL unless it uses the command link
    char world[2 * SHORT_NAME_SIZE];
    uint64_t token;  // random
    double patience; // seconds without an answer after which the world counts as lost

    bool driving;
    bool controls;  // it has sent a Drive, so it says goodbye
    bool witness;   // as in Join
    bool described; // `robot` has more than a name
    RobotSpec robot;
    double period;     // of snapshots; 0 for none
    uint64_t revision; // of the obstacles that it has been sent
    Gpool__Detail detail;
    bool audience; // as the world said in answer to the last Poolside

    Anomalies anomalies; // from the newest Sensed

    bool joined, has_joined;
    Error refusal;                 // the newest reason for not being let in
    Gpool__Refusal__Cause refused; // its cause, while it has a kind
    bool discreet; // the owner tells in its own words that the world is lost, or back
    double spoke, subscribed;
    double unanswered_since; // INFINITY if nothing is
    double heard;
    uint64_t sent; // messages
    Unpacker unpacker;
} Session;

void session_start(Session *session, Outlet outlet, const char *world, uint64_t token, double now);
// Says goodbye, if it is in a world.
void session_end(Session *session);

// A robot with no `radius` is known only by its name, which may be "", and is then the scene's.
void session_drive(Session *session, const RobotSpec *robot);
void session_watch(Session *session, double period);

// Returns the reply, until the next call, if it answers a request of the caller's own.
const Gpool__Reply *session_receive(Session *session, const uint8_t *bytes, size_t size,
                                    double now);

// Does what is due, and returns when to call again. Call it also when the connection changes.
double session_advance(Session *session, double now);

// False if it is not joined or the message could not be sent. `id` is from 1 to FIRST_CALL_ID - 1.
bool session_sense(Session *session, uint64_t id, const SenseRequest *request, double now);

// Sends a request of the caller's own, whose id is FIRST_CALL_ID or more.
#define FIRST_CALL_ID (UINT64_C(1) << 62)
bool session_send(Session *session, Gpool__Request *request, double now);

// A world that is too old to understand it refuses, which goes unremarked.
void session_report(Session *session, Gpool__Poolside *poolside, double now);

// For when the caller knows that the world has gone.
void session_lose(Session *session);

// A refusal as an error, whose kind says whether the input was at fault.
void refusal_to_error(const Gpool__Refusal *refusal, Error *error);

#endif
