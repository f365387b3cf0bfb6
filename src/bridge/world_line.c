#include "bridge/world_line.h"

#include "base/clock.h"
#include "base/memory.h"
#include "client/session.h"
#include "host/own_world.h"
#include "net/channel.h"

#include <sys/random.h>

struct WorldLine {
    WorldLineSetup setup;
    OwnWorld world;
    Channel *channel;
    Session session;
};

static void take_sensed(void *context, uint64_t id, const SenseReply *reply, double now) {
    const WorldLineSetup *setup = &((WorldLine *)context)->setup;
    setup->sensed(setup->context, id, reply, now);
}

static void renew_channel(void *context) {
    channel_renew(((WorldLine *)context)->channel);
}

WorldLine *world_line_open(const WorldLineSetup *setup, double now, Error *error) {
    WorldLine *line = memory_new(1, sizeof *line);
    line->setup = *setup;
    if (!own_world_start(&line->world, setup->source->scene, setup->notifier, now, error) ||
        !(line->channel = channel_open(line->world.address, error))) {
        world_line_close(line);
        return NULL;
    }
    SessionSetup session = {.outlet = channel_outlet(line->channel),
                            .notifier = setup->notifier,
                            .patience = 1 + setup->deadline,
                            .renew = renew_channel,
                            .sensed = take_sensed,
                            .context = line};
    getentropy(&session.token, sizeof session.token);
    session_start(&line->session, &session, setup->robot, now);
    return line;
}

void world_line_close(WorldLine *line) {
    if (!line)
        return;
    session_end(&line->session);
    channel_close(line->channel);
    own_world_stop(&line->world);
    free(line);
}

void world_line_prepare(WorldLine *line, struct pollfd polls[WORLD_LINE_POLLS], double *wake_at) {
    Session *session = &line->session;
    const uint8_t *bytes = NULL;
    size_t size = 0;
    for (bool again = true; again;) {
        while (channel_receive(line->channel, &bytes, &size))
            session_receive(session, bytes, size, clock_now());
        double spoke = session->spoke, renewed = session->renewed;
        *wake_at = lesser(*wake_at, session_advance(session, clock_now()));
        // A send can swallow the descriptor's edge, so look again after one.
        again = spoke != session->spoke || renewed != session->renewed;
    }
    polls[0] = (struct pollfd){channel_descriptor(line->channel), POLLIN, 0};
    polls[1] = own_world_prepare(&line->world, wake_at);
}

bool world_line_service(WorldLine *line, const struct pollfd polls[WORLD_LINE_POLLS], double now,
                        Error *error) {
    if (!own_world_service(&line->world, polls[1], line->session.joined, now, error))
        return false;
    if (!line->world.process.id)
        session_lose(&line->session, now);
    return true;
}

bool world_line_is_joined(const WorldLine *line) {
    return line->session.joined;
}

bool world_line_sense(WorldLine *line, uint64_t id, const SenseRequest *request, double now) {
    return session_sense(&line->session, id, request, now);
}
