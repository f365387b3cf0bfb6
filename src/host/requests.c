// Hands each kind of request to what answers it.
#include "host/agents.h"
#include "host/border.h"
#include "host/cameras.h"
#include "host/delegates.h"
#include "host/edits.h"
#include "host/following.h"
#include "host/gallery.h"
#include "host/managers.h"
#include "host/navigation.h"
#include "host/pacing.h"
#include "host/post_office.h"
#include "host/rider.h"
#include "host/sea_requests.h"
#include "host/snapshots.h"
#include "host/sonars.h"
#include "net/messages.h"

static void say_done(const Call *call) {
    PlainReply room;
    call_answer(call, reply_done(&room, ""));
}

static void refuse_unknown(const Call *call) {
    call_refuse(call, CAUSE(MALFORMED), "only a server can answer that request");
}

static void sense(const Call *call, const Gpool__Sense *asked) {
    Ghost *ghost = call->agent ? call->agent->ghost : NULL;
    if (!ghost) {
        call_refuse(call, CAUSE(NOT_JOINED), "join first");
        return;
    }
    SenseRequest request;
    if (asked->n_beams > MOST_READINGS) {
        Error error;
        error_set(&error, ERROR_INPUT, "a request may have %d beams; send the rest in another",
                  MOST_READINGS);
        call_refuse(call, CAUSE(MALFORMED), error.text);
        return;
    }
    if (!read_sense_message(asked, &ghost->spec, &request)) {
        call_refuse(call, CAUSE(MALFORMED),
                    "a pose is missing or absurd, or a beam names a sensor that the robot lacks");
        return;
    }
    tell_witness(call, &request);
    SenseReply sensed;
    bool rides = ghost_rides(call->host->world, ghost);
    if (rides)
        rider_answer(call->host->world, ghost, &request, &sensed);
    else
        managers_answer(call->host->world, ghost, &request, &sensed);
    SensedDraft draft;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_SENSED;
    reply.sensed = draft_sensed(&draft, &sensed);
    SeaDraft sea;
    reply.sensed->sea = draft_sensed_sea(&sea, call->host->world, ghost, &sensed);
    call_answer(call, &reply);
    if (rides) // the fleet records its vehicles, and tells of their collisions
        return;
    record_sense(call, &request, &sensed);
    watch_take_sense(&call->host->watch, call->host->world, ghost, &request, &sensed, call->now);
    for (size_t i = 0; i < sensed.contact_count; i++)
        host_note_event(call->host, "collision", ghost->spec.name, sensed.contacts[i]);
}

static void heartbeat(const Call *call) {
    if (call->agent)
        say_done(call);
    else
        call_refuse(call, CAUSE(NOT_JOINED), "join first");
}

static void subscribe(const Call *call, const Gpool__Subscribe *asked) {
    subscription_renew(call->host, call->agent, asked, call->now);
    say_done(call);
}

static void leave(const Call *call) {
    if (call->agent) {
        drivers_farewell(call->host, call->agent, true);
        host_dismiss(call->host, call->agent);
    }
    say_done(call);
}

// A video tap is a second connection of the person who drives the robot.
static void look(const Call *call, const Gpool__Look *asked) {
    const Agent *driver = host_driver_of(call->host, asked->robot);
    bool own = driver && driver->route.badge.person == call->route->badge.person;
    call->agent->films = own ? driver->ghost->id : 0;
    answer_look(call, asked);
}

static void show(const Call *call, const Gpool__Pictures *pictures) {
    Call drivers = call_as_driver(call);
    answer_show(&drivers, pictures);
}

static void take_border_news(const Call *call, const Gpool__BorderNews *news) {
    if (call->host->border)
        border_receive(call, news);
    else
        refuse_unknown(call);
}

// These are answered later, or again and again, so the world must know who is still there.
static bool needs_an_agent(Gpool__Request__BodyCase kind) {
    return kind == GPOOL__REQUEST__BODY_SUBSCRIBE || kind == GPOOL__REQUEST__BODY_LOOK ||
           kind == GPOOL__REQUEST__BODY_PEEK || kind == GPOOL__REQUEST__BODY_PROBE ||
           kind == GPOOL__REQUEST__BODY_DRIVE || kind == GPOOL__REQUEST__BODY_MANAGE;
}

void answer_request(Call *call, const Gpool__Request *request) {
    if (needs_an_agent(request->body_case) && !call_admit(call))
        return;
    switch (request->body_case) {
    case GPOOL__REQUEST__BODY_SENSE:
        sense(call, request->sense);
        break;
    case GPOOL__REQUEST__BODY_HEARTBEAT:
        heartbeat(call);
        break;
    case GPOOL__REQUEST__BODY_POOLSIDE:
        answer_poolside(call, request->poolside);
        break;
    case GPOOL__REQUEST__BODY_JOIN:
        answer_join(call, request->join);
        break;
    case GPOOL__REQUEST__BODY_EDIT:
        answer_edit(call, request->edit);
        break;
    case GPOOL__REQUEST__BODY_SUBSCRIBE:
        subscribe(call, request->subscribe);
        break;
    case GPOOL__REQUEST__BODY_LEAVE:
        leave(call);
        break;
    case GPOOL__REQUEST__BODY_LIST_CAMERAS:
        answer_list_cameras(call, request->list_cameras);
        break;
    case GPOOL__REQUEST__BODY_LOOK:
        look(call, request->look);
        break;
    case GPOOL__REQUEST__BODY_SHOW:
        show(call, request->show);
        break;
    case GPOOL__REQUEST__BODY_PEEK:
        answer_peek(call, request->peek);
        break;
    case GPOOL__REQUEST__BODY_LIST_SONARS:
        answer_list_sonars(call);
        break;
    case GPOOL__REQUEST__BODY_SONAR_PING:
        answer_sonar_ping(call, request->sonar_ping);
        break;
    case GPOOL__REQUEST__BODY_PROBE:
        answer_probe(call, request->probe);
        break;
    case GPOOL__REQUEST__BODY_SUPPLY:
        answer_supply(call, request->supply);
        break;
    case GPOOL__REQUEST__BODY_TASTE:
        answer_taste(call, request->taste);
        break;
    case GPOOL__REQUEST__BODY_NAVIGATE:
        answer_navigate(call, request->navigate);
        break;
    case GPOOL__REQUEST__BODY_DRIVE:
        answer_drive(call, request->drive);
        break;
    case GPOOL__REQUEST__BODY_POST:
        answer_post(call, request->post);
        break;
    case GPOOL__REQUEST__BODY_COLLECT:
        answer_collect(call, request->collect);
        break;
    case GPOOL__REQUEST__BODY_FOLLOW:
        answer_follow(call, request->follow);
        break;
    case GPOOL__REQUEST__BODY_MANAGE:
        answer_manage(call, request->manage);
        break;
    case GPOOL__REQUEST__BODY_BORDER_NEWS:
        take_border_news(call, request->border_news);
        break;
    default:
        refuse_unknown(call);
    }
}
