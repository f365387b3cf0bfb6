#include "host/agents.h"

#include "base/memory.h"
#include "host/pacing.h"
#include "host/rider.h"
#include "net/messages.h"

#include <string.h>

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

bool call_admit(Call *call) {
    if (call->agent || call->host->agent_count < MOST_AGENTS)
        return admit(call);
    Error error;
    error_set(&error, ERROR_LINK, "the world has %d agents, which is the limit; close some",
              MOST_AGENTS);
    call_refuse(call, CAUSE(QUOTA), error.text);
    return false;
}

static void release_robot(Host *host, Agent *agent) {
    if (!agent->ghost)
        return;
    host_note_event(host, "left", agent->ghost->spec.name, agent->route.badge.who);
    world_remove_ghost(host->world, agent->ghost);
    agent->ghost = NULL;
}

void host_dismiss(Host *host, Agent *agent) {
    drivers_farewell(host, agent, false);
    release_robot(host, agent);
    for (size_t i = 0; i < host->agent_count; i++)
        if (host->agents[i] == agent)
            host->agents[i] = host->agents[--host->agent_count];
    free(agent);
}

Agent *host_driver_of(const Host *host, const char *robot) {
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

void answer_join(Call *call, const Gpool__Join *asked) {
    Host *host = call->host;
    RobotSpec spec;
    Error error;
    if (!read_joiner(call, asked, &spec))
        return;
    Agent *driver = host_driver_of(host, spec.name);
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
        host_dismiss(host, driver);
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
