#include "client/session.h"

#include "client/courier.h"
#include "net/route.h"
#include "net/sea_messages.h"

#include <stdio.h>
#include <string.h>

static const double PERIOD = 0.25; // of heartbeats, subscriptions, and tries at joining

#define JOIN_ID (FIRST_CALL_ID - 1)
#define UPKEEP_ID (FIRST_CALL_ID - 2)

void session_start(Session *session, Outlet outlet, const char *world, uint64_t token, double now) {
    *session = (Session){.outlet = outlet,
                         .token = token,
                         .patience = 1,
                         .spoke = now,
                         .unanswered_since = INFINITY,
                         .heard = now};
    snprintf(session->world, sizeof session->world, "%s", world);
}

void session_drive(Session *session, const RobotSpec *robot) {
    session->driving = true;
    session->described = robot->radius > 0;
    session->robot = *robot;
    session->joined = session->has_joined = false;
    session->refusal = (Error){0};
    session->spoke = -INFINITY;
}

void session_watch(Session *session, double period) {
    session->period = period;
    session->subscribed = -INFINITY;
    session->refusal = (Error){0};
}

bool session_send(Session *session, Gpool__Request *request, double now) {
    request->version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    if (!request->world[0])
        request->world = session->world;
    session->unanswered_since = lesser(session->unanswered_since, now);
    if (!outlet_send(&session->outlet, &request->base))
        return false;
    session->spoke = now;
    session->sent++;
    return true;
}

static bool send_body(Session *session, uint64_t id, Gpool__Request__BodyCase kind, void *body,
                      double now) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = id;
    request.body_case = kind;
    request.heartbeat = body; // the bodies share one pointer
    return session_send(session, &request, now);
}

static bool is_in_world(const Session *session) {
    return session->joined || session->period > 0 || session->controls;
}

void session_end(Session *session) {
    if (is_in_world(session))
        send_body(session, UPKEEP_ID, GPOOL__REQUEST__BODY_LEAVE, &(Gpool__Empty)GPOOL__EMPTY__INIT,
                  0);
    unpacker_clear(&session->unpacker);
}

static bool send_join(Session *session, double now) {
    RobotDraft robot;
    Gpool__Join join = GPOOL__JOIN__INIT;
    join.robot = session->robot.name;
    join.description = session->described ? draft_robot(&robot, &session->robot) : NULL;
    join.token = session->token;
    join.witness = session->witness;
    join.again = session->has_joined;
    return send_body(session, JOIN_ID, GPOOL__REQUEST__BODY_JOIN, &join, now);
}

static bool send_subscribe(Session *session, double now) {
    Gpool__Subscribe subscribe = GPOOL__SUBSCRIBE__INIT;
    subscribe.period = session->period;
    subscribe.revision = session->revision;
    subscribe.detail = session->detail;
    return send_body(session, UPKEEP_ID, GPOOL__REQUEST__BODY_SUBSCRIBE, &subscribe, now);
}

bool session_sense(Session *session, uint64_t id, const SenseRequest *request, double now) {
    SenseDraft draft;
    return session->joined &&
           send_body(session, id, GPOOL__REQUEST__BODY_SENSE, draft_sense(&draft, request), now);
}

void session_report(Session *session, Gpool__Poolside *poolside, double now) {
    if (session->joined)
        send_body(session, FIRST_CALL_ID, GPOOL__REQUEST__BODY_POOLSIDE, poolside, now);
}

void session_lose(Session *session) {
    session->revision = 0;
    if (!session->joined)
        return;
    if (!session->discreet)
        notify(&session->listener.notifier, "lost the world; the robot gets its real readings");
    session->joined = false;
    session->spoke = -INFINITY;
}

void refusal_to_error(const Gpool__Refusal *refusal, Error *error) {
    bool input = refusal->cause == CAUSE(BAD_INPUT) || refusal->cause == CAUSE(MALFORMED);
    error_set(error, input ? ERROR_INPUT : ERROR_LINK, "%s",
              refusal->text[0] ? refusal->text : "the server refuses, and does not say why");
}

static void take_refusal(Session *session, const Gpool__Refusal *refusal) {
    if (refusal->cause != CAUSE(QUOTA) && refusal->cause != CAUSE(MALFORMED))
        session_lose(session);
    if (refusal->cause == CAUSE(NOT_JOINED))
        return;
    Error before = session->refusal;
    refusal_to_error(refusal, &session->refusal);
    session->refused = refusal->cause;
    if (session->has_joined && strcmp(before.text, session->refusal.text) != 0)
        notify(&session->listener.notifier, "refused: %s", session->refusal.text);
}

static void take_joined(Session *session, const Gpool__Joined *joined) {
    if (!session->described && !read_robot_message(joined->robot, &session->robot)) {
        error_set(&session->refusal, ERROR_LINK,
                  "the world describes the robot in a way that this "
                  "version does not understand");
        return;
    }
    if (session->has_joined && !session->joined && !session->discreet)
        notify(&session->listener.notifier, "the world is back");
    session->joined = session->has_joined = session->described = true;
    session->refusal = (Error){0};
}

const Gpool__Reply *session_receive(Session *session, const uint8_t *bytes, size_t size,
                                    double now) {
    const SessionListener *listener = &session->listener;
    const Gpool__Reply *reply = unpack(&session->unpacker, &gpool__reply__descriptor, bytes, size);
    if (!reply)
        return NULL;
    session->heard = now;
    session->unanswered_since = INFINITY;
    SenseReply sensed;
    if (reply->body_case == GPOOL__REPLY__BODY_AUDIENCE)
        session->audience = reply->audience->present;
    if (session->courier && courier_receive(session->courier, session, reply, now))
        return NULL;
    if (reply->id >= FIRST_CALL_ID)
        return reply;
    if (reply->body_case == GPOOL__REPLY__BODY_SENSED) {
        take_anomalies(reply->sensed->sea, now, &listener->notifier, &session->anomalies);
        if (listener->sensed && read_sensed_message(reply, &sensed))
            listener->sensed(listener->context, reply->id, &sensed, now);
    } else if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL) {
        take_refusal(session, reply->refusal);
    } else if (reply->body_case == GPOOL__REPLY__BODY_JOINED) {
        take_joined(session, reply->joined);
    } else if (reply->body_case == GPOOL__REPLY__BODY_SNAPSHOT && listener->snapshot) {
        if (reply->snapshot->has_obstacles)
            session->revision = reply->revision;
        listener->snapshot(listener->context, reply, bytes, size);
    }
    return NULL;
}

double session_advance(Session *session, double now) {
    if (now >= session->unanswered_since + session->patience)
        session_lose(session);
    double due = now + PERIOD;
    if (session->driving && !session->joined) {
        if (now < session->spoke + PERIOD || send_join(session, now))
            due = session->spoke + PERIOD;
        return due;
    }
    if (session->period > 0 &&
        (now < session->subscribed + PERIOD || send_subscribe(session, now))) {
        if (now >= session->subscribed + PERIOD)
            session->subscribed = now;
        due = session->subscribed + PERIOD;
    }
    if (session->courier)
        due = lesser(due, courier_advance(session->courier, session, now));
    if (now >= session->spoke + PERIOD) {
        send_body(session, UPKEEP_ID, GPOOL__REQUEST__BODY_HEARTBEAT,
                  &(Gpool__Empty)GPOOL__EMPTY__INIT, now);
        session->spoke = now;
    }
    return lesser(due, session->spoke + PERIOD);
}
