#include "host/host.h"

#include "base/memory.h"
#include "host/managers.h"
#include "net/messages.h"

#include <string.h>

typedef struct {
    Route route;
    uint64_t token;
    double heard;
    Ghost *ghost;
} Agent;

struct Host {
    World *world;
    RoutedOutlet outlet;
    double started;
    Unpacker unpacker;
    size_t agent_count, agent_capacity;
    Agent *agents;
};

// One request on its way to being answered.
typedef struct {
    Host *host;
    const Route *route;
    Agent *agent; // NULL if it has not joined
    double now;
    Gpool__Reply reply;
} Call;

Host *host_new(World *world, RoutedOutlet outlet, double now) {
    Host *host = memory_new(1, sizeof *host);
    host->world = world;
    host->outlet = outlet;
    host->started = now;
    return host;
}

void host_free(Host *host) {
    unpacker_clear(&host->unpacker);
    free(host->agents);
    free(host);
}

static void send_reply(Call *call, Gpool__Reply__BodyCase body) {
    call->reply.body_case = body;
    call->reply.tick = call->host->world->tick;
    call->reply.revision = call->host->world->view->revision;
    routed_send(&call->host->outlet, call->route, &call->reply.base);
}

static void refuse(Call *call, Gpool__Refusal__Cause cause, const char *text) {
    Gpool__Refusal refusal = GPOOL__REFUSAL__INIT;
    refusal.cause = cause;
    refusal.text = (char *)text;
    call->reply.refusal = &refusal;
    send_reply(call, GPOOL__REPLY__BODY_REFUSAL);
}

static void say_done(Call *call) {
    Gpool__Empty done = GPOOL__EMPTY__INIT;
    call->reply.done = &done;
    send_reply(call, GPOOL__REPLY__BODY_DONE);
}

static void dismiss(Host *host, Agent *agent) {
    world_remove_ghost(host->world, agent->ghost);
    *agent = host->agents[--host->agent_count];
}

static Agent *driver_of(Host *host, const char *robot) {
    for (size_t i = 0; i < host->agent_count; i++)
        if (strcmp(host->agents[i].ghost->spec.name, robot) == 0)
            return &host->agents[i];
    return NULL;
}

static void welcome(Call *call, const Ghost *ghost) {
    const Scene *scene = call->host->world->scene;
    RobotDraft robot;
    Gpool__Joined joined = GPOOL__JOINED__INIT;
    joined.robot = draft_robot(&robot, &ghost->spec);
    joined.frame = (Gpool__Frame)scene->frame;
    joined.sound_speed = scene->sound_speed;
    joined.scene = (char *)scene->name;
    call->reply.joined = &joined;
    send_reply(call, GPOOL__REPLY__BODY_JOINED);
}

static void join(Call *call, const Gpool__Join *asked) {
    Host *host = call->host;
    Error error;
    const RobotSpec *listed =
        scene_pick_robot(host->world->scene, asked->robot[0] ? asked->robot : NULL, &error);
    if (!listed) {
        refuse(call, GPOOL__REFUSAL__CAUSE__NOT_FOUND, error.text);
        return;
    }
    RobotSpec spec = *listed;
    if (asked->description &&
        (!read_robot_message(asked->description, &spec) || strcmp(spec.name, listed->name) != 0)) {
        refuse(call, GPOOL__REFUSAL__CAUSE__MALFORMED, "the robot's description makes no sense");
        return;
    }
    Agent *driver = driver_of(host, spec.name);
    if (driver && driver->token != asked->token && asked->again) {
        refuse(call, GPOOL__REFUSAL__CAUSE__BUSY, "a newer agent drives this robot");
        return;
    }
    if (driver && driver->token == asked->token && (!call->agent || call->agent == driver)) {
        driver->route = *call->route;
        driver->heard = call->now;
        welcome(call, driver->ghost);
        return;
    }
    Ghost *ghost = world_add_ghost(host->world, &spec, &error);
    if (!ghost) {
        refuse(call, GPOOL__REFUSAL__CAUSE__MALFORMED, error.text);
        return;
    }
    for (size_t i = host->agent_count; i-- > 0;)
        if (&host->agents[i] == driver || &host->agents[i] == call->agent)
            dismiss(host, &host->agents[i]);
    host->agents =
        memory_reserve(host->agents, &host->agent_capacity, host->agent_count + 1, sizeof(Agent));
    host->agents[host->agent_count++] = (Agent){*call->route, asked->token, call->now, ghost};
    welcome(call, ghost);
}

static void sense(Call *call, const Gpool__Sense *asked) {
    SenseRequest request;
    if (!read_sense_message(asked, &call->agent->ghost->spec, &request)) {
        refuse(call, GPOOL__REFUSAL__CAUSE__MALFORMED,
               "a pose is missing or absurd, or a beam names a sensor that the robot lacks");
        return;
    }
    SenseReply reply;
    managers_answer(call->host->world, call->agent->ghost, &request, &reply);
    SensedDraft draft;
    call->reply.sensed = draft_sensed(&draft, &reply);
    send_reply(call, GPOOL__REPLY__BODY_SENSED);
}

static void answer(Call *call, const Gpool__Request *request) {
    if (request->version != GPOOL__PROTOCOL__PROTOCOL_VERSION)
        refuse(call, GPOOL__REFUSAL__CAUSE__VERSION, "this world speaks only protocol version 1");
    else if (request->body_case == GPOOL__REQUEST__BODY__NOT_SET)
        refuse(call, GPOOL__REFUSAL__CAUSE__MALFORMED, "this world does not know that request");
    else if (request->body_case == GPOOL__REQUEST__BODY_JOIN)
        join(call, request->join);
    else if (!call->agent)
        refuse(call, GPOOL__REFUSAL__CAUSE__NOT_JOINED, "join first");
    else if (request->body_case == GPOOL__REQUEST__BODY_SENSE)
        sense(call, request->sense);
    else {
        if (request->body_case == GPOOL__REQUEST__BODY_LEAVE)
            dismiss(call->host, call->agent);
        say_done(call);
    }
}

void host_receive(Host *host, const Route *route, const uint8_t *bytes, size_t size, double now) {
    host->world->tick = (uint64_t)((now - host->started) / WORLD_STEP);
    Call call = {host, route, NULL, now, GPOOL__REPLY__INIT};
    for (size_t i = 0; i < host->agent_count && !call.agent; i++)
        if (route_equal(&host->agents[i].route, route))
            call.agent = &host->agents[i];
    if (call.agent)
        call.agent->heard = now;
    const Gpool__Request *request =
        unpack(&host->unpacker, &gpool__request__descriptor, bytes, size);
    if (!request) {
        refuse(&call, GPOOL__REFUSAL__CAUSE__MALFORMED, "that is not a Request message");
        return;
    }
    call.reply.id = request->id;
    answer(&call, request);
}

double host_advance(Host *host, double now) {
    double due = INFINITY;
    for (size_t i = host->agent_count; i-- > 0;) {
        if (now >= host->agents[i].heard + AGENT_SILENCE)
            dismiss(host, &host->agents[i]);
        else
            due = lesser(due, host->agents[i].heard + AGENT_SILENCE);
    }
    return due;
}
