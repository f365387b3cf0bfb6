// libghostpool's insides, for its own files. They check each allocation and never exit.
#ifndef GHOSTPOOL_CLIENT_LIBRARY_H
#define GHOSTPOOL_CLIENT_LIBRARY_H

#include "client/connection.h"
#include "ghostpool.h"
#include "synth/synthesizer.h"

enum { SNAPSHOTS_KEPT = 16 };

struct gpool_client {
    Connection connection;
    Error error;
    Notifier log;
    int events;        // an epoll, which outlasts the connection's sockets
    uint64_t renewals; // of the connection, when its descriptor was last added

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
};

Pose pose_from_public(const gpool_pose *pose);

// Waits for `done`, or for the session to be refused.
gpool_status library_wait(gpool_client *client, bool (*done)(const gpool_client *client),
                          double timeout);

void library_take_snapshot(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                           size_t size);
void library_forget_snapshots(gpool_client *client);

#endif
