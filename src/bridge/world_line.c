#include "bridge/world_line.h"

#include "base/memory.h"
#include "bridge/afar/far_line.h"
#include "client/connection.h"
#include "host/beacon.h"
#include "host/own_world.h"

#include <stdio.h>

struct WorldLine {
    WorldLineSetup setup;
    bool own;
    OwnWorld world;
    Connection connection; // to whatever answers the readings
    FarLine *far;          // NULL unless that is a replica
};

double deadline_for(double round_trip) {
    return ceil((1.5 * round_trip + 0.005) * 100 - 1e-9) / 100; // room for jitter
}

static void advise_deadline(const WorldLineSetup *setup) {
    const WorldSource *source = setup->source;
    double trip = source->round_trip, enough = deadline_for(trip);
    if (source->offline)
        return;
    if (source->local)
        notify(&setup->notifier,
               "the round trip to the world is %.1f ms; a replica beside the robot answers for it",
               trip * 1000);
    else if (enough <= setup->deadline + 1e-9)
        notify(&setup->notifier,
               "the round trip to the world is %.1f ms, so the deadline of %g s will work",
               trip * 1000, setup->deadline);
    else
        notify(&setup->notifier,
               "warning: the round trip to the world is %.1f ms, so readings will go stale; "
               "--deadline %g would work",
               trip * 1000, enough);
}

static void pass_sensed(void *context, uint64_t id, const SenseReply *reply, double now) {
    const WorldLine *line = context;
    line->setup.sensed(line->setup.context, id, reply, now);
    if (line->far)
        far_line_take_sensed(line->far, id, reply);
}

static void take_witness(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                         size_t size) {
    (void)bytes, (void)size;
    if (reply->snapshot->witness)
        recorder_witness(((const WorldLine *)context)->setup.recorder, reply->snapshot->witness);
}

static void pass_reply(void *context, const Gpool__Reply *reply) {
    const WorldLine *line = context;
    if (line->far)
        far_line_take_reply(line->far, reply);
    else if (line->setup.replied)
        line->setup.replied(line->setup.context, reply);
}

static bool start_world(WorldLine *line, double now, Error *error) {
    const WorldSource *source = line->setup.source;
    if (source->local)
        return (line->far = far_line_open(&line->setup, &line->world, &line->connection.session,
                                          now, error));
    return own_world_start(&line->world, source->scene, beacon_listen(source->scene->path, error),
                           source->step, line->setup.notifier, now, error);
}

WorldLine *world_line_open(const WorldLineSetup *setup, double now, Error *error) {
    const WorldSource *source = setup->source;
    WorldLine *line = memory_new(1, sizeof *line);
    line->setup = *setup;
    line->own = !source->name || source->local;
    if (source->name)
        advise_deadline(setup);
    bool opened = !line->own || start_world(line, now, error);
    Identity identity;
    const char *world = world_line_reach(line, &identity);
    if (!opened || !connection_open(&line->connection, &identity, world, error)) {
        world_line_close(line);
        return NULL;
    }
    line->connection.take_reply = pass_reply;
    line->connection.context = line;
    Session *session = &line->connection.session;
    session->listener = (SessionListener){setup->notifier, pass_sensed, take_witness, line};
    session->witness = setup->recorder != NULL;
    session->patience += setup->deadline;
    session_drive(session, setup->robot);
    return line;
}

void world_line_close(WorldLine *line) {
    if (!line)
        return;
    connection_close(&line->connection);
    own_world_stop(&line->world);
    far_line_close(line->far);
    free(line);
}

void world_line_prepare(WorldLine *line, struct pollfd polls[WORLD_LINE_POLLS], double *wake_at) {
    *wake_at = lesser(*wake_at, connection_pump(&line->connection));
    polls[0] = (struct pollfd){channel_descriptor(line->connection.channel), POLLIN, 0};
    polls[2] = polls[3] = (struct pollfd){.fd = -1};
    uint64_t sent = line->connection.session.sent;
    if (line->far)
        far_line_prepare(line->far, &polls[2], wake_at);
    if (line->connection.session.sent !=
        sent) // a send can swallow the signal that a reply has come
        *wake_at = 0;
    polls[1] = line->own ? own_world_prepare(&line->world, wake_at) : (struct pollfd){.fd = -1};
}

bool world_line_service(WorldLine *line, const struct pollfd polls[WORLD_LINE_POLLS], double now,
                        Error *error) {
    Session *session = &line->connection.session;
    if (!session->has_joined && session->refusal.kind) {
        *error = session->refusal;
        return false;
    }
    if (line->own && !own_world_service(&line->world, polls[1], session->joined, now, error))
        return false;
    if (line->own && !line->world.process.id)
        session_lose(session);
    return !line->far || far_line_service(line->far, &polls[2], error);
}

bool world_line_is_joined(const WorldLine *line) {
    return line->connection.session.joined && (!line->far || far_line_vouches(line->far));
}

bool world_line_is_offline(const WorldLine *line) {
    return line->far && far_line_is_offline(line->far);
}

void world_line_add_status(const WorldLine *line, double now, char *text, size_t size) {
    if (line->far)
        far_line_add_status(line->far, now, text, size);
}

void world_line_tell_totals(const WorldLine *line) {
    if (line->far)
        far_line_tell_totals(line->far);
}

const char *world_line_own_address(const WorldLine *line) {
    return line->far ? "" : line->world.address;
}

bool world_line_sense(WorldLine *line, uint64_t id, const SenseRequest *request, double now) {
    bool sent =
        world_line_is_joined(line) && session_sense(&line->connection.session, id, request, now);
    if (sent && line->far)
        far_line_take_sense(line->far, id, request);
    return sent;
}

bool world_line_ask(WorldLine *line, Gpool__Request *request, double now) {
    return world_line_is_joined(line) && session_send(&line->connection.session, request, now);
}

Session *world_line_session(WorldLine *line) {
    return line->far ? far_line_session(line->far) : &line->connection.session;
}

bool world_line_has_audience(const WorldLine *line) {
    const Session *session = line->far ? far_line_session(line->far) : &line->connection.session;
    return session->joined && session->audience && !world_line_is_offline(line);
}

void world_line_report(WorldLine *line, Gpool__Poolside *poolside, double now) {
    session_report(world_line_session(line), poolside, now);
}

const char *world_line_reach(const WorldLine *line, Identity *identity) {
    if (!line->own) {
        *identity = line->setup.source->identity;
        return line->setup.source->name;
    }
    *identity = (Identity){0};
    snprintf(identity->server, sizeof identity->server, "%s", line->world.address);
    return "";
}

const Anomalies *world_line_anomalies(const WorldLine *line) {
    return &line->connection.session.anomalies;
}
