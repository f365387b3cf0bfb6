#include "bridge/afar/far_line.h"

#include "base/clock.h"
#include "base/memory.h"
#include "bridge/afar/call_ids.h"
#include "bridge/afar/depot.h"
#include "bridge/afar/feed.h"
#include "bridge/afar/kept_world.h"
#include "bridge/afar/picture_relay.h"
#include "bridge/afar/wake.h"
#include "bridge/status.h"
#include "client/connection.h"
#include "net/route.h"
#include "world/reckoning.h"

#include <stdio.h>
#include <string.h>

// Seconds.
static const double SNAPSHOT_PERIOD = 0.05, PING_PERIOD = 0.5, FIRST_PATIENCE = 10;

enum { PINGS = 8 };

typedef enum { JOINING, ONLINE, OFFLINE, SHUT_OUT } Footing;

struct FarLine {
    const WorldLineSetup *setup;
    Session *near;
    Connection connection;
    Feed feed;
    Wake wake;
    PictureRelay pictures;
    Footing footing;
    double since;    // it has been on that footing
    double snapshot; // when the last came
    double due;      // of the next pump, unless the descriptor is readable or something is sent
    uint64_t sent;
    uint64_t pings;
    double pinged[PINGS], trips[PINGS], round_trip;
    bool told_refusal, told_borders;
    uint64_t outages;
    double offline_for; // in those that have ended
};

static void take_snapshot(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                          size_t size) {
    (void)bytes, (void)size;
    FarLine *line = context;
    Session *far = &line->connection.session;
    if (reply->snapshot->n_frontiers > 0 && !line->told_borders) {
        line->told_borders = true;
        notify(&line->setup->notifier, "warning: the world is linked, and its replica sees nothing "
                                       "across a border; --no-local does");
    }
    if (reply->snapshot->has_obstacles && !reply->snapshot->edits) { // an older server
        far->detail = GPOOL__DETAIL__DETAIL_EDITS;
        far->revision = 0;
    } else if (feed_take_snapshot(&line->feed, reply->snapshot, line->round_trip / 2, far->heard) &&
               far->joined) {
        line->snapshot = far->heard;
    }
}

// The median, since a trip that met a lost packet says nothing of the next.
static void time_ping(FarLine *line, uint64_t ping, double now) {
    double trips[PINGS];
    line->trips[ping % PINGS] = now - line->pinged[ping % PINGS];
    memcpy(trips, line->trips, sizeof trips);
    line->round_trip = quantile(trips, PINGS, 0.5);
}

static void take_far_reply(void *context, const Gpool__Reply *reply) {
    FarLine *line = context;
    Session *far = &line->connection.session;
    uint64_t ping = reply->id - ID_OF_PINGS;
    if (ping <= line->pings && line->pings - ping < PINGS)
        time_ping(line, ping, far->heard);
    if (reply->body_case == GPOOL__REPLY__BODY_AUDIENCE)
        picture_relay_ask(&line->pictures, reply->audience, line->near, far->heard);
    // A world that has started again answers a subscriber's heartbeats without its robot.
    if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL &&
        reply->refusal->cause == CAUSE(NOT_JOINED))
        session_lose(far);
    feed_take_far_reply(&line->feed, reply, far->heard);
}

static void take_footing(FarLine *line, Footing footing, const char *cause, double now) {
    static const char *const KINDS[] = {"", "online", "offline", "shut out"};
    const Notifier *notifier = &line->setup->notifier;
    if (footing == line->footing)
        return;
    if (footing == OFFLINE)
        notify(notifier, "OFFLINE: %s; fusing the scene as last known, with no other robots",
               cause);
    else if (footing == SHUT_OUT)
        notify(notifier, "shut out of the world: %s; the robot gets its real readings", cause);
    else if (line->footing != JOINING)
        notify(notifier, "online after %.1f s", now - line->since);
    recorder_event(line->setup->recorder, KINDS[footing], line->setup->robot->name, cause);
    if (footing == SHUT_OUT) {
        feed_forget(&line->feed);
        line->snapshot = -INFINITY; // it was of a world that may be gone
    }
    line->outages += footing == OFFLINE;
    line->offline_for += line->footing == OFFLINE ? now - line->since : 0;
    line->footing = footing;
    line->since = now;
}

FarLine *far_line_open(const WorldLineSetup *setup, OwnWorld *replica, Session *near, double now,
                       Error *error) {
    const WorldSource *source = setup->source;
    FarLine *line = memory_new(1, sizeof *line);
    line->setup = setup;
    line->near = near;
    line->since = now;
    line->snapshot = -INFINITY;
    line->round_trip = source->round_trip;
    for (size_t i = 0; i < PINGS; i++)
        line->trips[i] = source->round_trip;
    Session *far = &line->connection.session;
    if (!connection_open(&line->connection, &source->identity, source->name, error) ||
        !feed_open(&line->feed, setup, replica, near, far, now, error)) {
        far_line_close(line);
        return NULL;
    }
    line->connection.take_reply = take_far_reply;
    line->connection.context = line;
    far->listener = (SessionListener){setup->notifier, NULL, take_snapshot, line};
    far->discreet = true;
    far->patience = 3; // TCP takes its time over a lost packet, and nothing waits for this line
    far->detail = GPOOL__DETAIL__DETAIL_REPLICA;
    RobotSpec robot = *setup->robot;
    robot.localize = LOCALIZE_NONE; // the replica has done that
    session_drive(far, &robot);
    session_watch(far, SNAPSHOT_PERIOD);
    if (source->offline)
        take_footing(line, OFFLINE, "started from the cache", now);
    return line;
}

void far_line_close(FarLine *line) {
    if (!line)
        return;
    feed_close(&line->feed);
    connection_close(&line->connection);
    free(line);
}

// An outage is the network's doing. Being shut out is a person's, and the replica does not outlast
// it.
static void judge_footing(FarLine *line, double now) {
    Session *far = &line->connection.session;
    Error trouble;
    bool refused = far->refusal.kind && !far->joined;
    if (now < line->snapshot + LONGEST_RECKONING && far->joined) {
        take_footing(line, ONLINE, "", now);
        return;
    }
    if (channel_trouble(line->connection.channel, &trouble) == TROUBLE_KEY_REFUSED)
        take_footing(line, SHUT_OUT, trouble.text, now);
    else if (refused && (far->refused == CAUSE(NOT_FOUND) || far->refused == CAUSE(FORBIDDEN)))
        take_footing(line, SHUT_OUT, far->refusal.text, now);
    else if (line->footing == JOINING
                 ? now > greater(line->since, line->feed.fetched) + FIRST_PATIENCE
                 : line->footing == ONLINE && now >= line->snapshot + LONGEST_RECKONING)
        take_footing(line, OFFLINE, refused ? far->refusal.text : "no news of the world", now);
    // A session tells of refusals only once it has been in.
    if (refused && line->footing == OFFLINE && !far->has_joined && !line->told_refusal) {
        notify(&line->setup->notifier, "refused: %s", far->refusal.text);
        line->told_refusal = true;
    }
}

static void converse(FarLine *line, double now) {
    Session *far = &line->connection.session;
    if (far->joined && now >= line->pinged[line->pings % PINGS] + PING_PERIOD) {
        line->pinged[++line->pings % PINGS] = now;
        afar_ask(far, ID_OF_PINGS + line->pings, GPOOL__REQUEST__BODY_HEARTBEAT, NULL, now);
    }
    line->due = connection_pump(&line->connection);
    line->sent = far->sent;
    now = clock_now();
    feed_advance(&line->feed, now);
    judge_footing(line, now);
    if (line->footing == ONLINE)
        line->due = lesser(line->due, line->snapshot + LONGEST_RECKONING);
}

void far_line_prepare(FarLine *line, struct pollfd polls[FAR_LINE_POLLS], double *wake_at) {
    Session *far = &line->connection.session;
    double now = clock_now();
    *wake_at =
        lesser(*wake_at,
               wake_advance(&line->wake, far->joined && line->footing == ONLINE ? far : NULL, now));
    // Most turns are a reading's, and are spared the system calls.
    while (now >= line->due || far->sent != line->sent)
        converse(line, now);
    if (line->footing != JOINING)
        feed_brief(&line->feed, now);
    *wake_at = lesser(*wake_at, line->due);
    polls[0] = (struct pollfd){channel_descriptor(line->connection.channel), POLLIN, 0};
    polls[1] = (struct pollfd){depot_descriptor(line->feed.depot), POLLIN, 0};
}

bool far_line_service(FarLine *line, const struct pollfd polls[FAR_LINE_POLLS], Error *error) {
    const Session *far = &line->connection.session;
    if (polls[1].revents)
        depot_service(line->feed.depot);
    if (polls[0].revents || polls[1].revents)
        line->due = 0;
    // Once the robot has been served, the bridge stays on its links whatever the server says.
    if (line->setup->source->offline || line->outages > 0 || far->has_joined || !far->refusal.kind)
        return true;
    *error = far->refusal;
    return false;
}

void far_line_take_sense(FarLine *line, uint64_t id, const SenseRequest *request) {
    wake_add(&line->wake, id, request);
}

void far_line_take_sensed(FarLine *line, uint64_t id, const SenseReply *reply) {
    wake_settle(&line->wake, id, reply);
}

void far_line_take_reply(FarLine *line, const Gpool__Reply *reply) {
    feed_take_near_reply(&line->feed, reply);
    picture_relay_take(&line->pictures, reply, &line->connection.session, line->near->heard);
}

bool far_line_vouches(const FarLine *line) {
    return line->feed.briefed && (line->footing == ONLINE || line->footing == OFFLINE);
}

bool far_line_is_offline(const FarLine *line) {
    return line->footing == OFFLINE;
}

Session *far_line_session(FarLine *line) {
    return &line->connection.session;
}

void far_line_add_status(const FarLine *line, double now, char *text, size_t size) {
    size_t length = strlen(text);
    if (line->footing == ONLINE)
        snprintf(text + length, size - length, "  local, %.0f ms away%s", line->round_trip * 1000,
                 line->feed.coming ? ", fetching" : "");
    else if (line->footing == OFFLINE)
        snprintf(text + length, size - length, "  local, offline %.0f s", now - line->since);
    length = strlen(text);
    if (line->feed.held[0])
        snprintf(text + length, size - length, ", holding back %s", line->feed.held);
}

void far_line_tell_totals(const FarLine *line) {
    const Notifier *notifier = &line->setup->notifier;
    double offline = line->offline_for + (line->footing == OFFLINE ? clock_now() - line->since : 0);
    if (line->outages > 0)
        notify(notifier, "outages: %zu, of %.1f s in all", (size_t)line->outages, offline);
    status_tell_counts("samples that the server did not get",
                       (uint64_t[]){line->wake.unheard, line->wake.thinned},
                       (const char *[]){"offline", "too fast", NULL}, notifier);
}
