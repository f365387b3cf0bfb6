#include "client/session.h"

#include <string.h>

static const double HEARTBEAT_PERIOD = 0.25, JOIN_PERIOD = 0.25, RENEW_PERIOD = 2;

void session_start(Session *session, const SessionSetup *setup, const RobotSpec *robot,
                   double now) {
    *session = (Session){.setup = *setup, .robot = *robot, .spoke = -INFINITY, .renewed = now};
}

static bool send_request(Session *session, Gpool__Request *request, Gpool__Request__BodyCase body,
                         double now) {
    request->version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request->body_case = body;
    if (!outlet_send(&session->setup.outlet, &request->base))
        return false;
    session->spoke = now;
    return true;
}

static bool send_empty(Session *session, Gpool__Request__BodyCase body, double now) {
    Gpool__Empty empty = GPOOL__EMPTY__INIT;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.heartbeat = &empty;
    return send_request(session, &request, body, now);
}

void session_end(Session *session) {
    if (session->joined)
        send_empty(session, GPOOL__REQUEST__BODY_LEAVE, 0);
    unpacker_clear(&session->unpacker);
}

static bool send_join(Session *session, double now) {
    RobotDraft robot;
    Gpool__Join join = GPOOL__JOIN__INIT;
    join.robot = session->robot.name;
    join.description = draft_robot(&robot, &session->robot);
    join.token = session->setup.token;
    join.again = session->has_joined;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.join = &join;
    return send_request(session, &request, GPOOL__REQUEST__BODY_JOIN, now);
}

bool session_sense(Session *session, uint64_t id, const SenseRequest *request, double now) {
    if (!session->joined)
        return false;
    SenseDraft draft;
    Gpool__Request message = GPOOL__REQUEST__INIT;
    message.id = id;
    message.sense = draft_sense(&draft, request);
    return send_request(session, &message, GPOOL__REQUEST__BODY_SENSE, now);
}

void session_lose(Session *session, double now) {
    if (!session->joined)
        return;
    notify(&session->setup.notifier, "lost the world; the robot gets its real readings");
    session->joined = false;
    session->spoke = -INFINITY;
    session->renewed = now;
}

static void take_refusal(Session *session, const Gpool__Refusal *refusal, double now) {
    if (refusal->cause == GPOOL__REFUSAL__CAUSE__NOT_JOINED) {
        session_lose(session, now);
        return;
    }
    Error before = session->refusal;
    error_set(&session->refusal, ERROR_LINK, "%s", refusal->text);
    if (strcmp(before.text, session->refusal.text) != 0)
        notify(&session->setup.notifier, "the world refuses: %s", refusal->text);
}

void session_receive(Session *session, const uint8_t *bytes, size_t size, double now) {
    const Gpool__Reply *reply = unpack(&session->unpacker, &gpool__reply__descriptor, bytes, size);
    if (!reply)
        return;
    session->heard = session->renewed = now;
    SenseReply sensed;
    if (reply->body_case == GPOOL__REPLY__BODY_SENSED && read_sensed_message(reply, &sensed)) {
        session->setup.sensed(session->setup.context, reply->id, &sensed, now);
    } else if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL) {
        take_refusal(session, reply->refusal, now);
    } else if (reply->body_case == GPOOL__REPLY__BODY_JOINED && !session->joined) {
        if (session->has_joined)
            notify(&session->setup.notifier, "the world is back");
        session->joined = session->has_joined = true;
        session->refusal = (Error){0};
    }
}

double session_advance(Session *session, double now) {
    double patience = session->setup.patience;
    if (now >= session->heard + patience)
        session_lose(session, now);
    if (session->joined) {
        if (now >= session->spoke + HEARTBEAT_PERIOD) {
            send_empty(session, GPOOL__REQUEST__BODY_HEARTBEAT, now);
            session->spoke = now;
        }
        return lesser(session->spoke + HEARTBEAT_PERIOD, session->heard + patience);
    }
    if (now >= session->renewed + greater(RENEW_PERIOD, 2 * patience)) {
        session->setup.renew(session->setup.context);
        session->renewed = now;
    }
    if (now >= session->spoke + JOIN_PERIOD && !send_join(session, now))
        return now + JOIN_PERIOD;
    return session->spoke + JOIN_PERIOD;
}
