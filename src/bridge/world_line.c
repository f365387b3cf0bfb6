#include "bridge/world_line.h"

#include "base/memory.h"
#include "client/connection.h"
#include "host/beacon.h"
#include "host/own_world.h"

#include <stdio.h>

struct WorldLine {
    WorldLineSetup setup;
    bool own;
    OwnWorld world;
    Connection connection;
};

static void advise_deadline(const WorldLineSetup *setup) {
    double trip = setup->source->round_trip;
    double enough = ceil((1.5 * trip + 0.005) * 100) / 100; // room for jitter
    if (enough <= setup->deadline + 1e-9)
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
    const WorldLineSetup *setup = context;
    setup->sensed(setup->context, id, reply, now);
}

static void take_witness(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                         size_t size) {
    (void)bytes, (void)size;
    if (reply->snapshot->witness)
        recorder_witness(((const WorldLineSetup *)context)->recorder, reply->snapshot->witness);
}

WorldLine *world_line_open(const WorldLineSetup *setup, double now, Error *error) {
    const WorldSource *source = setup->source;
    WorldLine *line = memory_new(1, sizeof *line);
    Identity identity = source->identity;
    line->setup = *setup;
    line->own = !source->name;
    bool opened = !line->own || own_world_start(&line->world, source->scene,
                                                beacon_listen(source->scene->path, error),
                                                source->step, setup->notifier, now, error);
    if (line->own)
        snprintf(identity.server, sizeof identity.server, "%s", line->world.address);
    else
        advise_deadline(setup);
    if (!opened ||
        !connection_open(&line->connection, &identity, line->own ? "" : source->name, error)) {
        world_line_close(line);
        return NULL;
    }
    line->connection.take_reply = setup->replied;
    line->connection.context = setup->context;
    Session *session = &line->connection.session;
    session->listener = (SessionListener){setup->notifier, pass_sensed, take_witness, &line->setup};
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
    free(line);
}

void world_line_prepare(WorldLine *line, struct pollfd polls[WORLD_LINE_POLLS], double *wake_at) {
    *wake_at = lesser(*wake_at, connection_pump(&line->connection));
    polls[0] = (struct pollfd){channel_descriptor(line->connection.channel), POLLIN, 0};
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
    return true;
}

bool world_line_is_joined(const WorldLine *line) {
    return line->connection.session.joined;
}

const char *world_line_own_address(const WorldLine *line) {
    return line->world.address;
}

bool world_line_sense(WorldLine *line, uint64_t id, const SenseRequest *request, double now) {
    return session_sense(&line->connection.session, id, request, now);
}

bool world_line_ask(WorldLine *line, Gpool__Request *request, double now) {
    return world_line_is_joined(line) && session_send(&line->connection.session, request, now);
}

Session *world_line_session(WorldLine *line) {
    return &line->connection.session;
}

bool world_line_has_audience(const WorldLine *line) {
    return line->connection.session.joined && line->connection.session.audience;
}

void world_line_report(WorldLine *line, Gpool__Poolside *poolside, double now) {
    session_report(&line->connection.session, poolside, now);
}

const char *world_line_reach(const WorldLine *line, Identity *identity) {
    *identity = line->setup.source->identity;
    if (line->own)
        snprintf(identity->server, sizeof identity->server, "%s", line->world.address);
    return line->connection.session.world;
}

const Anomalies *world_line_anomalies(const WorldLine *line) {
    return &line->connection.session.anomalies;
}
