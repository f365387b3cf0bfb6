// Puts a world's vehicles where a recording has them, at a pace that a server takes.
#ifndef GHOSTPOOL_AGENTS_TRAFFIC_REPLAY_H
#define GHOSTPOOL_AGENTS_TRAFFIC_REPLAY_H

#include "client/session.h"
#include "record/recording.h"

// A zeroed one has nothing to send.
typedef struct {
    size_t count, capacity;
    uint8_t *poses;
    size_t next, unsent; // vehicles
    double due;
} TrafficReplay;

void traffic_replay_clear(TrafficReplay *replay);

// Give it every record.
void traffic_replay_take(TrafficReplay *replay, const Record *record);
// Returns when to call again.
double traffic_replay_send(TrafficReplay *replay, Session *session, const char *world, double now);

#endif
