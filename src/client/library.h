// libghostpool's insides, for its own files. They check each allocation and never exit.
#ifndef GHOSTPOOL_CLIENT_LIBRARY_H
#define GHOSTPOOL_CLIENT_LIBRARY_H

#include "client/connection.h"
#include "ghostpool.h"
#include "synth/synthesizer.h"

enum { SNAPSHOTS_KEPT = 16 };

// A feature that sends requests without waiting. Put it first in a struct of your own.
typedef struct LibraryPart {
    // Sees the reply to every request with an id from library_request_id. It must not send.
    void (*take_reply)(struct LibraryPart *part, const Gpool__Reply *reply);
    // Settles what has run out of time, and returns when to call again, or INFINITY.
    double (*expire)(struct LibraryPart *part, double now);
    void (*free)(struct LibraryPart *part); // when the client closes
    struct LibraryPart *next;
} LibraryPart;

struct gpool_client {
    Connection connection;
    Error error;
    Notifier log;
    int events;        // an epoll, which outlasts the connection's sockets
    uint64_t renewals; // of the connection, when its descriptor was last added
    LibraryPart *parts;
    uint64_t part_requests;

    Synthesizer *synthesizer;
    size_t sensor_count, sensors[MOST_SENSORS];
    uint64_t results_made, results_taken;
    gpool_result results[GPOOL_MOST_RESULTS];

    size_t waiting_count;
    Gpool__Reply *waiting[SNAPSHOTS_KEPT];
    Gpool__Reply *current, *listing; // the snapshot being read, and the last that had obstacles
    gpool_snapshot snapshot;
    gpool_thing thing;
    gpool_event event;
    gpool_fate fate;
};

// The part with this `free_part`, or NULL.
void *library_find_part(const gpool_client *client, void (*free_part)(LibraryPart *part));
// The same, but made zeroed if there is none yet; its other functions may stay
// NULL. NULL, with the client's error set, if memory has run out.
void *library_part(gpool_client *client, void (*free_part)(LibraryPart *part), size_t size);

// The two halves of gpool_open. The first is NULL if memory has run out.
gpool_client *library_new(void);
gpool_status library_connect(gpool_client *client, const Identity *identity, const char *world);

// Far beyond those of connection_call, so that a refusal does not count as losing the world.
static inline uint64_t library_request_id(gpool_client *client) {
    return FIRST_CALL_ID + FIRST_CALL_ID / 2 + ++client->part_requests;
}

// As connection_call, to the client's world. On GPOOL_OK the reply is the connection's `answer`.
gpool_status library_call(gpool_client *client, Question question, double timeout);

// Sets the client's error, unless that says why it never opened, and gives GPOOL_BAD_INPUT.
gpool_status library_misuse(gpool_client *client, const char *format, ...) PRINTF_LIKE(2, 3);

// Copies a caller's struct, which begins with its size and may be an older and shorter one, over
// `own`, which holds the defaults. NULL leaves those. False with the client's error set.
bool library_take_struct(gpool_client *client, void *own, const void *given, const char *defaults);

// Processes until `done`, and is false if `timeout` seconds pass first.
bool library_process_until(gpool_client *client, bool (*done)(const void *context),
                           const void *context, double timeout);

Pose pose_from_public(const gpool_pose *pose);
gpool_pose pose_to_public(const Gpool__Pose *message);

// Waits for `done`, or for the session to be refused.
gpool_status library_wait(gpool_client *client, bool (*done)(const void *client), double timeout);

void library_take_snapshot(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                           size_t size);
void library_forget_snapshots(gpool_client *client);

#endif
