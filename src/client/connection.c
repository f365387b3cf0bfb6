#include "client/connection.h"

#include "base/clock.h"
#include "net/gate.h"

#include <sys/random.h>

// libzmq stops reconnecting after a refusal, and cannot see a link that has died quietly. The
// longer wait is for a world that loads, and for a handshake from far away.
static const double RENEW_AFTER = 2, RENEW_A_CALL_AFTER = 10;

// A server that is restarting gets this long to open its port.
static const double GRACE = 1.5;

enum { WRAPPING = 256 }; // bytes that the world's name and encryption add to a request, at most

bool connection_open(Connection *connection, const Identity *identity, const char *world,
                     Error *error) {
    *connection = (Connection){.channel = channel_open(identity, error),
                               .to_server = identity->server_key[0],
                               .renewed = clock_now(),
                               .call_id = FIRST_CALL_ID};
    uint64_t token = 0;
    getentropy(&token, sizeof token);
    session_start(&connection->session, channel_outlet(connection->channel), world, token,
                  connection->renewed);
    return connection->channel;
}

static void forget_answer(Connection *connection) {
    if (connection->answer)
        gpool__reply__free_unpacked(connection->answer, NULL);
    connection->answer = NULL;
}

void connection_close(Connection *connection) {
    if (!connection->channel)
        return;
    session_end(&connection->session);
    forget_answer(connection);
    channel_close(connection->channel);
    connection->channel = NULL;
}

static void renew_if_silent(Connection *connection, double now) {
    Session *session = &connection->session;
    double wait =
        session->has_joined ? greater(RENEW_AFTER, 2 * session->patience) : RENEW_A_CALL_AFTER;
    if (now < greater(session->unanswered_since, connection->renewed) + wait)
        return;
    Error cause;
    Trouble trouble = channel_trouble(connection->channel, &cause);
    if (trouble != connection->told && trouble != TROUBLE_NONE)
        notify(&session->listener.notifier, "%s", cause.text);
    connection->told = trouble;
    channel_renew(connection->channel);
    connection->renewed = now;
    connection->renewals++;
}

double connection_pump(Connection *connection) {
    Session *session = &connection->session;
    for (;;) {
        const uint8_t *bytes = NULL;
        size_t size = 0;
        while (channel_receive(connection->channel, &bytes, &size)) {
            const Gpool__Reply *reply = session_receive(session, bytes, size, clock_now());
            if (reply && reply->id == connection->call_id && !connection->answer)
                connection->answer = gpool__reply__unpack(NULL, size, bytes);
            else if (reply && connection->take_reply)
                connection->take_reply(connection->context, reply);
        }
        double now = clock_now();
        uint64_t before = session->sent + connection->renewals;
        renew_if_silent(connection, now);
        double due = session_advance(session, now);
        if (session->sent + connection->renewals == before) // or the descriptor's edge may be lost
            return due;
    }
}

bool connection_wait(Connection *connection, bool (*done)(const void *context), const void *context,
                     double timeout, Error *error) {
    for (double start = clock_now();;) {
        double due = connection_pump(connection), now = clock_now();
        if (done(context))
            return true;
        Trouble trouble = channel_trouble(connection->channel, error);
        if (!(now < start + timeout) || trouble == TROUBLE_KEY_REFUSED ||
            (trouble && now > start + GRACE))
            return false;
        struct pollfd changed = {channel_descriptor(connection->channel), POLLIN, 0};
        clock_poll_until(&changed, 1, lesser(due, start + timeout));
    }
}

typedef struct {
    Connection *connection;
    Gpool__Request *request;
} Sending;

static bool try_sending(const void *context) {
    const Sending *sending = context;
    return session_send(&sending->connection->session, sending->request, clock_now());
}

static bool is_answered(const void *connection) {
    return ((const Connection *)connection)->answer;
}

static Gpool__Request next_call(Connection *connection, Question question) {
    static const Gpool__Empty empty = GPOOL__EMPTY__INIT;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = ++connection->call_id;
    request.world = question.world ? (char *)question.world : request.world;
    request.body_case = question.kind;
    request.heartbeat =
        (void *)(question.body ? question.body : &empty); // the bodies share one pointer
    forget_answer(connection);
    return request;
}

bool connection_begin_call(Connection *connection, Question question) {
    Gpool__Request request = next_call(connection, question);
    return session_send(&connection->session, &request, clock_now());
}

const Gpool__Reply *connection_call(Connection *connection, Question question, double timeout,
                                    Error *error) {
    Gpool__Request request = next_call(connection, question);
    // A server would hang up, and so on the robot too.
    if (connection->to_server &&
        gpool__request__get_packed_size(&request) > LARGEST_REQUEST - WRAPPING) {
        error_set(error, ERROR_INPUT, "a server takes requests of up to %d KiB",
                  LARGEST_REQUEST >> 10);
        return NULL;
    }
    double start = clock_now();
    if (!connection_wait(connection, try_sending, &(Sending){connection, &request},
                         lesser(timeout, 10), error))
        return NULL;
    // A new socket would lose the reply, so none is made while it may still come.
    double renewed = connection->renewed;
    connection->renewed = INFINITY;
    bool answered =
        connection_wait(connection, is_answered, connection, start + timeout - clock_now(), error);
    connection->renewed = renewed;
    const Gpool__Reply *reply = connection->answer;
    if (!answered)
        error_prefix(error, "no answer came, so it may or may not have been done: ");
    else if (reply->body_case == question.wanted)
        return reply;
    else if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL)
        refusal_to_error(reply->refusal, error);
    else
        error_set(error, ERROR_LINK, "the server's answer is not understood; it may be newer");
    return NULL;
}
