// Opening, closing and waiting.
#include "client/library.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

const char *gpool_version(void) {
    return GPOOL_VERSION;
}

int gpool_version_number(void) {
    return GPOOL_VERSION_NUMBER;
}

static void pass_line(void *client, const char *line) {
    notify(&((gpool_client *)client)->log, "%s", line);
}

static void take_sensed(void *context, uint64_t id, const SenseReply *reply, double now) {
    const gpool_client *client = context;
    if (client->synthesizer)
        synthesizer_take_reply(client->synthesizer, id, reply, now);
}

static void take_reply(void *context, const Gpool__Reply *reply) {
    for (LibraryPart *part = ((gpool_client *)context)->parts; part; part = part->next)
        if (part->take_reply)
            part->take_reply(part, reply);
}

static void watch_channel(gpool_client *client) {
    epoll_ctl(client->events, EPOLL_CTL_ADD, channel_descriptor(client->connection.channel),
              &(struct epoll_event){.events = EPOLLIN});
    client->renewals = client->connection.renewals;
}

void *library_find_part(const gpool_client *client, void (*free_part)(LibraryPart *part)) {
    LibraryPart *part = client->parts;
    while (part && part->free != free_part)
        part = part->next;
    return part;
}

void *library_part(gpool_client *client, void (*free_part)(LibraryPart *part), size_t size) {
    LibraryPart *part = library_find_part(client, free_part);
    if (!part && (part = calloc(1, size))) {
        *part = (LibraryPart){.free = free_part, .next = client->parts};
        client->parts = part;
    }
    if (!part)
        error_set(&client->error, ERROR_INPUT, "out of memory");
    return part;
}

gpool_client *library_new(void) {
    gpool_client *client = calloc(1, sizeof *client);
    if (client)
        client->events = epoll_create1(EPOLL_CLOEXEC);
    return client;
}

gpool_status library_connect(gpool_client *client, const Identity *identity, const char *world) {
    if (!connection_open(&client->connection, identity, world, &client->error))
        return GPOOL_BAD_INPUT;
    client->connection.session.listener =
        (SessionListener){{pass_line, client}, take_sensed, library_take_snapshot, client};
    client->connection.take_reply = take_reply;
    client->connection.context = client;
    watch_channel(client);
    return GPOOL_OK;
}

gpool_status gpool_open(gpool_client **client, const char *identity_file, const char *server,
                        const char *world) {
    gpool_client *self = *client = library_new();
    if (!self)
        return GPOOL_BAD_INPUT;
    Identity identity;
    if (!identity_file || !world || !world[0])
        return library_misuse(self, "give an identity file and a world's name");
    return identity_load(identity_file, server, &identity, &self->error)
               ? library_connect(self, &identity, world)
               : GPOOL_BAD_INPUT;
}

void gpool_close(gpool_client *client) {
    if (!client)
        return;
    connection_close(&client->connection);
    for (LibraryPart *part = client->parts, *next = NULL; part; part = next) {
        next = part->next;
        part->free(part);
    }
    synthesizer_free(client->synthesizer);
    library_forget_snapshots(client);
    close(client->events);
    free(client);
}

const char *gpool_error(const gpool_client *client) {
    return client ? client->error.text : "out of memory";
}

void gpool_set_log(gpool_client *client, void (*log)(void *context, const char *line),
                   void *context) {
    client->log = (Notifier){log, context};
}

int gpool_descriptor(const gpool_client *client) {
    return client->events;
}

double gpool_process(gpool_client *client) {
    if (!client->connection.channel)
        return INFINITY;
    double due = connection_pump(&client->connection), now = clock_now();
    if (client->renewals != client->connection.renewals)
        watch_channel(client);
    if (client->synthesizer)
        due = lesser(due, synthesizer_expire(client->synthesizer, now));
    for (LibraryPart *part = client->parts; part; part = part->next)
        if (part->expire)
            due = lesser(due, part->expire(part, now));
    return greater(0, due - now);
}

bool library_process_until(gpool_client *client, bool (*done)(const void *context),
                           const void *context, double timeout) {
    for (double limit = clock_now() + timeout;;) {
        double due = gpool_process(client) + clock_now();
        if (done(context))
            return true;
        if (!(clock_now() < limit) || !client->connection.channel)
            return false;
        clock_poll_until(&(struct pollfd){client->events, POLLIN, 0}, 1, lesser(due, limit));
    }
}

static gpool_status status_of(gpool_client *client, bool refused) {
    if (client->error.kind == ERROR_INPUT)
        return GPOOL_BAD_INPUT;
    Error unused;
    return refused || channel_trouble(client->connection.channel, &unused) == TROUBLE_KEY_REFUSED
               ? GPOOL_REFUSED
               : GPOOL_NO_ANSWER;
}

typedef struct {
    const gpool_client *client;
    bool (*done)(const void *client);
} Wait;

static bool is_over(const void *context) {
    const Wait *wait = context;
    return wait->done(wait->client) || wait->client->connection.session.refusal.kind;
}

gpool_status library_wait(gpool_client *client, bool (*done)(const void *client), double timeout) {
    if (!connection_wait(&client->connection, is_over, &(Wait){client, done}, timeout,
                         &client->error))
        return status_of(client, false);
    if (done(client))
        return GPOOL_OK;
    client->error = client->connection.session.refusal;
    return status_of(client, true);
}

gpool_status library_call(gpool_client *client, Question question, double timeout) {
    if (!client->connection.channel)
        return GPOOL_BAD_INPUT;
    if (connection_call(&client->connection, question, timeout, &client->error))
        return GPOOL_OK;
    return status_of(client, client->connection.answer);
}

gpool_status library_misuse(gpool_client *client, const char *format, ...) {
    char text[sizeof client->error.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (client->connection.channel || !client->error.kind)
        error_set(&client->error, ERROR_INPUT, "%s", text);
    return GPOOL_BAD_INPUT;
}

// A newer program's fields are not passed over in silence, since one may be for its robot's safety.
bool library_take_struct(gpool_client *client, void *own, const void *given, const char *defaults) {
    size_t most = *(const size_t *)own, size = given ? *(const size_t *)given : 0;
    if (given && (size < sizeof size || size > most)) {
        library_misuse(
            client, "start from %s%s", defaults,
            size > most ? "; if the program does, it needs a later libghostpool than " GPOOL_VERSION
                        : "");
        return false;
    }
    if (given)
        memcpy(own, given, size);
    return true;
}

Pose pose_from_public(const gpool_pose *pose) {
    return (Pose){{pose->x, pose->y, pose->z},
                  quat_from_rpy((Vec3){pose->roll, pose->pitch, pose->yaw})};
}

gpool_pose pose_to_public(const Gpool__Pose *message) {
    Pose pose;
    if (!read_pose_message(message, &pose))
        return (gpool_pose){NAN, NAN, NAN, NAN, NAN, NAN};
    Vec3 rpy = quat_to_rpy(pose.attitude);
    return (gpool_pose){pose.position.x, pose.position.y, pose.position.z, rpy.x, rpy.y, rpy.z};
}
