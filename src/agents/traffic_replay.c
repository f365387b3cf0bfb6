#include "agents/traffic_replay.h"

#include "base/memory.h"
#include "net/traffic.h"
#include "scene/group.h"

#include <string.h>

static const double LEAST_PERIOD = 0.02; // seconds
enum { VEHICLES_A_REQUEST = 3000 };      // a server takes 64 KiB

void traffic_replay_clear(TrafficReplay *replay) {
    free(replay->poses);
}

void traffic_replay_take(TrafficReplay *replay, const Record *record) {
    if (record->kind != RECORD_OTHER || record->message->descriptor != &gpool__traffic__descriptor)
        return;
    const Gpool__Traffic *traffic = (const Gpool__Traffic *)record->message;
    size_t count = traffic_count(traffic), end = traffic->first + count;
    if (count == 0 || traffic->first > replay->count || end > MOST_VEHICLES)
        return;
    replay->poses = memory_reserve(replay->poses, &replay->capacity, end, TRAFFIC_POSE_SIZE);
    memcpy(replay->poses + (size_t)traffic->first * TRAFFIC_POSE_SIZE, traffic->poses.data,
           count * TRAFFIC_POSE_SIZE);
    replay->unsent = replay->count = end > replay->count ? end : replay->count;
}

double traffic_replay_send(TrafficReplay *replay, Session *session, const char *world, double now) {
    if (replay->unsent == 0 || now < replay->due)
        return replay->unsent ? replay->due : INFINITY;
    size_t left = replay->count - replay->next,
           count = left < VEHICLES_A_REQUEST ? left : VEHICLES_A_REQUEST;
    Gpool__Traffic traffic = GPOOL__TRAFFIC__INIT;
    traffic.first = (uint32_t)replay->next;
    traffic.poses = (ProtobufCBinaryData){count * TRAFFIC_POSE_SIZE,
                                          replay->poses + replay->next * TRAFFIC_POSE_SIZE};
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.place = &traffic;
    drive.timeout = INFINITY; // they stay where they are through a pause, and after the end
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = FIRST_CALL_ID;
    request.world = (char *)world;
    request.body_case = GPOOL__REQUEST__BODY_DRIVE;
    request.drive = &drive;
    if (session_send(session, &request, now)) {
        replay->next = (replay->next + count) % replay->count;
        replay->unsent -= count < replay->unsent ? count : replay->unsent;
    }
    return replay->due = now + LEAST_PERIOD;
}
