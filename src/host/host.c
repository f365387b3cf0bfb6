#include "base/memory.h"
#include "host/border.h"
#include "host/cameras.h"
#include "host/delegates.h"
#include "host/following.h"
#include "host/gallery.h"
#include "host/host_state.h"
#include "host/managers.h"
#include "host/navigation.h"
#include "host/pacing.h"
#include "host/post_office.h"
#include "host/rider.h"
#include "host/sea_requests.h"
#include "host/sonars.h"
#include "net/messages.h"

#include <string.h>

Host *host_new(World *world, const Gpool__WorldStart *start, RoutedOutlet outlet, double now,
               Error *error) {
    Host *host = memory_new(1, sizeof *host);
    host->world = world;
    host->outlet = outlet;
    host->asset_folder = start->folder;
    pacing_open(host, start->step);
    post_office_open(host, now);
    following_open(host, start->follows);
    world->paused = start->paused;
    world_set_tick(world, start->tick);
    host->started = now - world_time(world);
    managers_advance(world, world->tick);
    for (size_t i = 0; i < start->n_edits; i++)
        history_add(host, start->edits[i]);
    if (start->revision == 0 ||
        apply_edits(world, start->folder, start->edits, start->n_edits, start->revision, error))
        return host;
    host_free(host);
    return NULL;
}

void host_free(Host *host) {
    delegates_free(host);
    border_close(host);
    worker_close(host->errands);
    crew_free(host->errand_crew);
    gallery_free(host->gallery);
    pacing_close(host);
    post_office_close(host);
    following_close(host);
    unpacker_clear(&host->unpacker);
    history_clear(&host->history);
    watch_clear(&host->watch);
    for (size_t i = 0; i < host->agent_count; i++)
        free(host->agents[i]);
    free(host->agents);
    free(host);
}

void call_answer(const Call *call, Gpool__Reply *reply) {
    reply->id = call->id;
    reply->tick = call->host->world->tick;
    reply->revision = call->host->world->view->revision;
    Gpool__FleetStatus fleet;
    Gpool__PacketTotals packets;
    if (reply->body_case == GPOOL__REPLY__BODY_DONE ||
        reply->body_case == GPOOL__REPLY__BODY_JOINED) {
        reply->fleet = draft_fleet_status(call->host, &fleet);
        reply->packets = draft_packet_totals(call->host, &packets);
    }
    routed_send(&call->host->outlet, call->route, reply);
    reply->fleet = NULL;
    reply->packets = NULL;
}

void call_refuse(const Call *call, Gpool__Refusal__Cause cause, const char *text) {
    PlainReply room;
    call_answer(call, reply_refusal(&room, cause, text));
}

static void say_done(const Call *call) {
    PlainReply room;
    call_answer(call, reply_done(&room, ""));
}

Agent *host_agent_at(const Host *host, const Route *route) {
    for (size_t i = 0; i < host->agent_count; i++)
        if (route_equal(&host->agents[i]->route, route))
            return host->agents[i];
    return NULL;
}

static Agent *admit(Call *call) {
    Host *host = call->host;
    if (call->agent)
        return call->agent;
    call->agent = memory_copy(&(Agent){.route = *call->route, .heard = call->now}, sizeof(Agent));
    host->agents =
        memory_reserve(host->agents, &host->agent_capacity, host->agent_count + 1, sizeof(Agent *));
    return host->agents[host->agent_count++] = call->agent;
}

static void release_robot(Host *host, Agent *agent) {
    if (!agent->ghost)
        return;
    host_note_event(host, "left", agent->ghost->spec.name, agent->route.badge.who);
    world_remove_ghost(host->world, agent->ghost);
    agent->ghost = NULL;
}

static void dismiss(Host *host, Agent *agent) {
    drivers_farewell(host, agent, false);
    release_robot(host, agent);
    for (size_t i = 0; i < host->agent_count; i++)
        if (host->agents[i] == agent)
            host->agents[i] = host->agents[--host->agent_count];
    free(agent);
}

static Agent *driver_of(const Host *host, const char *robot) {
    for (size_t i = 0; i < host->agent_count; i++)
        if (host->agents[i]->ghost && strcmp(host->agents[i]->ghost->spec.name, robot) == 0)
            return host->agents[i];
    return NULL;
}

static void welcome(const Call *call, const Ghost *ghost) {
    const Scene *scene = call->host->world->scene;
    RobotDraft robot;
    Gpool__Joined joined = GPOOL__JOINED__INIT;
    joined.robot = draft_robot(&robot, &ghost->spec);
    joined.frame = (Gpool__Frame)scene->frame;
    joined.sound_speed = scene->sound_speed;
    joined.scene = (char *)scene->name;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_JOINED;
    reply.joined = &joined;
    call_answer(call, &reply);
}

static bool read_joiner(const Call *call, const Gpool__Join *asked, RobotSpec *spec) {
    Error error;
    if (rider_describe(call->host->world, asked->robot, spec))
        return true;
    const RobotSpec *listed =
        scene_pick_robot(call->host->world->scene, asked->robot[0] ? asked->robot : NULL, &error);
    if (!listed) {
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return false;
    }
    *spec = *listed;
    if (!asked->description ||
        (read_robot_message(asked->description, spec) && strcmp(spec->name, listed->name) == 0))
        return true;
    call_refuse(call, CAUSE(MALFORMED), "the robot's description makes no sense");
    return false;
}

static void join(Call *call, const Gpool__Join *asked) {
    Host *host = call->host;
    RobotSpec spec;
    Error error;
    if (!read_joiner(call, asked, &spec))
        return;
    Agent *driver = driver_of(host, spec.name);
    bool own = driver && driver->route.badge.person == call->route->badge.person;
    bool resuming = own && driver->token == asked->token;
    if (driver && !resuming && (!own || asked->again)) {
        error_set(&error, ERROR_LINK, "'%s' is being driven by %s", spec.name,
                  own ? "a newer program with this identity" : driver->route.badge.who);
        call_refuse(call, CAUSE(BUSY), error.text);
        return;
    }
    Ghost *ghost = resuming ? driver->ghost : rider_new(host->world, spec.name);
    if (!ghost && !(ghost = world_add_ghost(host->world, &spec, &error))) {
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return;
    }
    if (resuming)
        driver->ghost = NULL;
    if (driver && driver != call->agent)
        dismiss(host, driver);
    Agent *agent = admit(call);
    release_robot(host, agent);
    agent->ghost = ghost;
    agent->token = asked->token;
    agent->track = recorder_add_robot(host->recorder, &ghost->spec);
    agent->witness = asked->witness;
    agent->witnessed_revision = 0;
    if (!resuming)
        host_note_event(host, "joined", spec.name, call->route->badge.who);
    welcome(call, ghost);
    tell_witness(call, NULL);
}

static void sense(const Call *call, Ghost *ghost, const Gpool__Sense *asked) {
    SenseRequest request;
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

static void answer(Call *call, const Gpool__Request *request) {
    Gpool__Request__BodyCase body = request->body_case;
    if (body == GPOOL__REQUEST__BODY_SENSE && call->agent && call->agent->ghost) {
        sense(call, call->agent->ghost, request->sense);
    } else if (body == GPOOL__REQUEST__BODY_HEARTBEAT && call->agent) {
        say_done(call);
    } else if (body == GPOOL__REQUEST__BODY_SENSE || body == GPOOL__REQUEST__BODY_HEARTBEAT) {
        call_refuse(call, CAUSE(NOT_JOINED), "join first");
    } else if (body == GPOOL__REQUEST__BODY_POOLSIDE) {
        answer_poolside(call, request->poolside);
    } else if (body == GPOOL__REQUEST__BODY_JOIN) {
        join(call, request->join);
    } else if (body == GPOOL__REQUEST__BODY_EDIT) {
        answer_edit(call, request->edit);
    } else if (body == GPOOL__REQUEST__BODY_SUBSCRIBE) {
        subscription_renew(call->host, admit(call), request->subscribe, call->now);
        say_done(call);
    } else if (body == GPOOL__REQUEST__BODY_LIST_CAMERAS) {
        answer_list_cameras(call, request->list_cameras);
    } else if (body == GPOOL__REQUEST__BODY_LOOK) {
        const Agent *driver = driver_of(call->host, request->look->robot);
        bool own = driver && driver->route.badge.person == call->route->badge.person;
        admit(call)->films = own ? driver->ghost->id : 0;
        answer_look(call, request->look);
    } else if (body == GPOOL__REQUEST__BODY_LIST_SONARS) {
        answer_list_sonars(call);
    } else if (body == GPOOL__REQUEST__BODY_SONAR_PING) {
        answer_sonar_ping(call, request->sonar_ping);
    } else if (body == GPOOL__REQUEST__BODY_PROBE) {
        admit(call);
        answer_probe(call, request->probe);
    } else if (body == GPOOL__REQUEST__BODY_SUPPLY) {
        answer_supply(call, request->supply);
    } else if (body == GPOOL__REQUEST__BODY_TASTE) {
        answer_taste(call, request->taste);
    } else if (body == GPOOL__REQUEST__BODY_NAVIGATE) {
        answer_navigate(call, request->navigate);
    } else if (body == GPOOL__REQUEST__BODY_FOLLOW) {
        answer_follow(call, request->follow);
    } else if (body == GPOOL__REQUEST__BODY_PEEK) {
        admit(call);
        answer_peek(call, request->peek);
    } else if (body == GPOOL__REQUEST__BODY_SHOW) {
        Call drivers = call_as_driver(call);
        answer_show(&drivers, request->show);
    } else if (body == GPOOL__REQUEST__BODY_DRIVE) {
        admit(call);
        answer_drive(call, request->drive);
    } else if (body == GPOOL__REQUEST__BODY_MANAGE) {
        admit(call);
        answer_manage(call, request->manage);
    } else if (body == GPOOL__REQUEST__BODY_POST) {
        answer_post(call, request->post);
    } else if (body == GPOOL__REQUEST__BODY_COLLECT) {
        answer_collect(call, request->collect);
    } else if (body == GPOOL__REQUEST__BODY_BORDER_NEWS && call->host->border) {
        border_receive(call, request->border_news);
    } else if (body == GPOOL__REQUEST__BODY_LEAVE) {
        if (call->agent) {
            drivers_farewell(call->host, call->agent, true);
            dismiss(call->host, call->agent);
        }
        say_done(call);
    } else {
        call_refuse(call, CAUSE(MALFORMED), "only a server can answer that request");
    }
}

void host_receive(Host *host, const Route *route, const uint8_t *bytes, size_t size, double now) {
    pacing_follow(host, now);
    Call call = {host, route, host_agent_at(host, route), 0, now};
    if (call.agent)
        call.agent->heard = now;
    PlainReply refusal;
    const Gpool__Request *request = unpack_request(&host->unpacker, bytes, size, &refusal);
    if (pacing_postpones(host, route, request, bytes, size))
        return;
    call.id = request ? request->id : refusal.reply.id;
    if (request)
        answer(&call, request);
    else
        call_answer(&call, &refusal.reply);
}

double host_advance(Host *host, double now) {
    host->now = now;
    double due = pacing_advance(host, now);
    due = lesser(due, following_advance(host, now));
    due = lesser(due, border_advance(host, now));
    due = lesser(due, post_office_advance(host, now));
    due = lesser(due, delegates_advance(host, now));
    if (host->errands && worker_backlog(host->errands) > 0)
        worker_finish(host->errands);
    for (size_t i = host->agent_count; i-- > 0;) {
        Agent *agent = host->agents[i];
        if (now >= agent->heard + AGENT_SILENCE)
            dismiss(host, agent);
        else
            due = lesser(
                due, lesser(agent->heard + AGENT_SILENCE, subscription_advance(host, agent, now)));
    }
    return due;
}
