// ZeroMQ: an agent's channel, the server's gate, and the sockets of worlds. Between computers it is
// harsher than TCP, as single messages can be lost, repeated or overtaken. Between the server and
// its worlds it keeps them all, in order, as a Unix socket does. A key is believed, not proved.
#include "host/beacon.h"
#include "net/channel.h"
#include "net/gate.h"
#include "net/sockets.h"
#include "simulation/stand_ins.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PIPES = 2048, GOODBYE = 1 };
static const double LINGER = 0.1, RECONNECT_AFTER = 0.1;
static const Weather ONE_MACHINE = {.latency = 50e-6};

// One connection. Messages on it have it as their subject.
typedef struct {
    uint64_t id;
    Identity identity;
    Task *server;
    Lane *to_server, *to_client;
    Way up, down;
    double closed_at; // by the client; INFINITY until then
    bool hung_up;
    void *client; // as the doorman knows it
} Pipe;

struct Channel {
    Identity identity;
    Lane *inbox;
    Pipe *pipe; // NULL while there is no connection
    double retry_at;
    Message *received;
};

struct Gate {
    Task *task;
    Doorman doorman;
    Lane *inbox, *unused[GATE_DESCRIPTORS - 1];
    uint64_t drops[GATE_DROP_CAUSES];
};

// A server's messages to its worlds and back have a Badge as their subject.
struct WorldPort {
    struct WorldPort *older;
    char name[NAME_SIZE];
    Task *task;
    Lane *inbox, *to_server; // the second is NULL for a bridge's own world
    uint64_t route;
    Way in, out;
};

static struct {
    Customs customs;
    Gate *gate;
    WorldPort *newest_port;
    size_t pipe_count;
    Pipe *pipes[MOST_PIPES];
} sockets;

void sockets_start(Customs customs) {
    sockets.customs = customs;
    sockets.gate = NULL;
    sockets.newest_port = NULL;
    sockets.pipe_count = 0;
}

static Pipe *pipe_of(uint64_t id) {
    return id >= 1 && id <= sockets.pipe_count ? sockets.pipes[id - 1] : NULL;
}

static void fill_message(zmq_msg_t *filled, const Message *message) {
    zmq_msg_close(filled);
    zmq_msg_init_size(filled, message->size);
    memcpy(zmq_msg_data(filled), message->bytes, message->size);
}

// Whether what is due on a connection still reaches the task that takes it.
static bool arrives(const Pipe *pipe, const Message *message) {
    return pipe->server == this_task() && !pipe->hung_up &&
           message->due <= pipe->closed_at + LINGER;
}

static void channel_connect(Channel *channel) {
    const char *address = channel->identity.server;
    const WorldPort *port = strncmp(address, "ipc://@", 7) == 0
                                ? lane_of((int)strtol(address + 7, NULL, 10))->owner
                                : NULL;
    const Gate *gate = port ? NULL : sockets.gate;
    Task *server = port ? port->task : gate ? gate->task : NULL;
    const Machine *machine = this_task()->machine;
    if (!server || task_is_dead(server) ||
        true_time() < greater(channel->retry_at, server->frozen_until) ||
        weather_has(&machine->network, OUTAGE) || sockets.pipe_count == MOST_PIPES ||
        (gate && !gate->doorman.knows(gate->doorman.context, channel->identity.public_key)))
        return;
    Way way = {.weather = &machine->network, .orderly = machine->orderly};
    Pipe *pipe = channel->pipe = sockets.pipes[sockets.pipe_count++] = RUN_NEW(Pipe);
    *pipe = (Pipe){sockets.pipe_count,
                   channel->identity,
                   server,
                   port ? port->inbox : gate->inbox,
                   channel->inbox,
                   way,
                   way,
                   .closed_at = INFINITY};
}

// A client is not told of a power cut, nor of anything in an outage.
static bool channel_is_connected(Channel *channel) {
    const Pipe *pipe = channel->pipe;
    if (pipe && !weather_has(pipe->up.weather, OUTAGE) &&
        (pipe->hung_up ||
         (task_is_dead(pipe->server) && pipe->server->ending != ENDING_POWER_CUT))) {
        channel->pipe = NULL;
        channel->retry_at = true_time() + RECONNECT_AFTER;
    }
    if (!channel->pipe)
        channel_connect(channel);
    return channel->pipe;
}

static void channel_disconnect(Channel *channel) {
    Pipe *pipe = channel->pipe;
    channel->pipe = NULL;
    channel->inbox->closed = true;
    lane_clear(channel->inbox);
    if (!pipe)
        return;
    pipe->closed_at = true_time();
    if (this_task()->ending != ENDING_POWER_CUT && !weather_has(pipe->up.weather, OUTAGE))
        lane_post(pipe->to_server, true_time() + LINGER, pipe, GOODBYE, NULL, 0);
}

STAND_IN(Channel *, channel_open, const Identity *identity, Error *error) {
    (void)error;
    Channel *channel = RUN_NEW(Channel);
    *channel = (Channel){.identity = *identity, .inbox = lane_new(channel)};
    return channel;
}

STAND_IN(void, channel_close, Channel *channel) {
    channel_disconnect(channel);
    free(channel->received);
}

STAND_IN(void, channel_renew, Channel *channel) {
    channel_disconnect(channel);
    channel->inbox = lane_new(channel);
    count(SOCKET_RENEWED);
}

static bool channel_send(void *context, const uint8_t *bytes, size_t size) {
    Channel *channel = context;
    if (!channel_is_connected(channel))
        return false;
    way_send(&channel->pipe->up, channel->pipe->to_server, channel->pipe, 0, bytes, size);
    return true;
}

STAND_IN(Outlet, channel_outlet, Channel *channel) {
    return (Outlet){channel_send, channel};
}

STAND_IN(bool, channel_receive, Channel *channel, const uint8_t **bytes, size_t *size) {
    free(channel->received);
    if (!(channel->received = lane_take(channel->inbox)))
        return false;
    *bytes = channel->received->bytes;
    *size = channel->received->size;
    return true;
}

STAND_IN(int, channel_descriptor, const Channel *channel) {
    return channel->inbox->descriptor;
}

STAND_IN(Trouble, channel_trouble, Channel *channel, Error *error) {
    error_set(error, ERROR_LINK, "the server does not answer");
    return channel_is_connected(channel) ? TROUBLE_NONE : TROUBLE_UNREACHABLE;
}

STAND_IN(Gate *, gate_open, void *context, const char *address, const char *secret_key,
         Doorman doorman, Error *error) {
    (void)context, (void)address, (void)secret_key, (void)error;
    Gate *gate = sockets.gate = RUN_NEW(Gate);
    *gate =
        (Gate){this_task(), doorman, lane_new(gate), .unused = {lane_new(gate), lane_new(gate)}};
    return gate;
}

static void see_off(Gate *gate, Pipe *pipe) {
    void *client = pipe->client;
    pipe->client = NULL;
    if (client)
        gate->doorman.departed(gate->doorman.context, client);
}

STAND_IN(void, gate_close, Gate *gate) {
    sockets.gate = NULL;
    for (size_t i = 0; i < sockets.pipe_count; i++)
        if (sockets.pipes[i]->server == gate->task)
            see_off(gate, sockets.pipes[i]);
}

STAND_IN(const char *, gate_address, const Gate *gate) {
    (void)gate;
    return SERVER_ADDRESS;
}

STAND_IN(void, gate_descriptors, const Gate *gate, int descriptors[GATE_DESCRIPTORS]) {
    descriptors[0] = gate->inbox->descriptor;
    for (size_t i = 1; i < GATE_DESCRIPTORS; i++)
        descriptors[i] = gate->unused[i - 1]->descriptor;
}

STAND_IN(void, gate_service, Gate *gate) {
    (void)gate;
}

STAND_IN(void, gate_keep, Gate *gate, double now) {
    (void)gate, (void)now;
}

STAND_IN(bool, gate_receive, Gate *gate, zmq_msg_t *filled, void **client) {
    Message *message = task_is_dead(gate->task) ? NULL : lane_take(gate->inbox);
    if (!message)
        return false;
    Pipe *pipe = message->subject;
    *client = NULL;
    if (message->number == GOODBYE) {
        pipe->hung_up = true;
        see_off(gate, pipe);
    } else if (arrives(pipe, message)) {
        if (!pipe->client)
            pipe->client =
                gate->doorman.arrived(gate->doorman.context, pipe->identity.public_key, pipe->id);
        pipe->hung_up = !(*client = pipe->client);
        fill_message(filled, message);
    }
    free(message);
    return true;
}

STAND_IN(void *, gate_find, Gate *gate, uint64_t id) {
    const Pipe *pipe = pipe_of(id);
    return pipe && pipe->server == gate->task && !pipe->hung_up ? pipe->client : NULL;
}

STAND_IN(bool, gate_send, Gate *gate, uint64_t id, const void *bytes, size_t size) {
    if (!gate_find(gate, id) || task_is_dead(gate->task))
        return false;
    Pipe *pipe = pipe_of(id);
    sockets.customs.to_client(sockets.customs.context, pipe->identity.team, bytes, size);
    way_send(&pipe->down, pipe->to_client, pipe, 0, bytes, size);
    return true;
}

STAND_IN(void, gate_hang_up, Gate *gate, uint64_t id) {
    if (!gate_find(gate, id))
        return;
    pipe_of(id)->hung_up = true;
    lane_post(gate->inbox, true_time(), pipe_of(id), GOODBYE, NULL, 0);
    count(CLIENT_DROPPED);
}

STAND_IN(const uint64_t *, gate_drops, const Gate *gate) {
    return gate->drops;
}

STAND_IN(int, world_listener_open, Error *error) {
    (void)error;
    WorldPort *port = RUN_NEW(WorldPort);
    Way way = {.weather = &ONE_MACHINE};
    *port =
        (WorldPort){.older = sockets.newest_port, .inbox = lane_new(port), .in = way, .out = way};
    sockets.newest_port = port;
    return port->inbox->descriptor;
}

STAND_IN(int, beacon_listen, const char *scene_path, Error *error) {
    (void)scene_path;
    return world_listener_open(error);
}

STAND_IN(void, world_listener_address, int listener, char address[WORLD_ADDRESS_SIZE]) {
    snprintf(address, WORLD_ADDRESS_SIZE, "ipc://@%d", listener);
}

// The server's socket to its worlds is the lane of their replies.
STAND_IN(void *, world_socket_open, void *context) {
    (void)context;
    return lane_new(NULL);
}

STAND_IN(int, socket_descriptor, void *socket) {
    return ((Lane *)socket)->descriptor;
}

STAND_IN(int, zmq_close, void *socket) {
    ((Lane *)socket)->closed = true;
    return 0;
}

STAND_IN(void, world_socket_connect, void *socket, uint64_t route, int listener,
         char address[WORLD_ADDRESS_SIZE]) {
    WorldPort *port = lane_of(listener)->owner;
    port->to_server = socket;
    port->route = route;
    world_listener_address(listener, address);
}

// Replies that were on their way still come, and the server must know them for an old run's.
STAND_IN(int, zmq_disconnect, void *socket, const char *address) {
    (void)socket, (void)address;
    return 0;
}

static void send_with_badge(Way *way, Lane *lane, uint64_t route, const Badge *badge,
                            const void *bytes, size_t size) {
    Badge *copy = RUN_NEW(Badge);
    *copy = *badge;
    way_send(way, lane, copy, route, bytes, size);
}

STAND_IN(bool, world_socket_send, void *socket, uint64_t route, const Badge *badge,
         const void *bytes, size_t size) {
    WorldPort *port = sockets.newest_port;
    while (port && (port->to_server != socket || port->route != route))
        port = port->older;
    if (!port || task_is_dead(this_task()))
        return false;
    sockets.customs.to_world(sockets.customs.context, port->name, badge->who);
    send_with_badge(&port->in, port->inbox, route, badge, bytes, size);
    return true;
}

STAND_IN(bool, world_socket_receive, void *socket, uint64_t *route, Badge *badge,
         zmq_msg_t *reply) {
    Message *message = task_is_dead(this_task()) ? NULL : lane_take(socket);
    if (!message)
        return false;
    *route = message->number;
    *badge = *(const Badge *)message->subject;
    fill_message(reply, message);
    free(message);
    return true;
}

WorldPort *world_port_take(int listener, Task *world, const char *name) {
    WorldPort *port = lane_of(listener)->owner;
    port->task = world;
    snprintf(port->name, sizeof port->name, "%s", name);
    return port;
}

int world_port_descriptor(const WorldPort *port) {
    return port->inbox->descriptor;
}

Message *world_port_receive(WorldPort *port, Route *route) {
    for (Message *message = NULL; (message = lane_take(port->inbox)); free(message)) {
        *route = (Route){.size = sizeof(uint64_t)};
        if (port->to_server) {
            route->badge = *(const Badge *)message->subject;
            return message;
        }
        const Pipe *pipe = message->subject;
        memcpy(route->peer, &pipe->id, sizeof pipe->id);
        if (message->number != GOODBYE && arrives(pipe, message))
            return message;
    }
    return NULL;
}

static bool world_port_send(void *context, const Route *route, const uint8_t *bytes, size_t size) {
    WorldPort *port = context;
    uint64_t id = 0;
    memcpy(&id, route->peer, sizeof id);
    Pipe *pipe = pipe_of(id);
    if (pipe)
        way_send(&pipe->down, pipe->to_client, pipe, 0, bytes, size);
    else
        send_with_badge(&port->out, port->to_server, port->route, &route->badge, bytes, size);
    return true;
}

RoutedOutlet world_port_outlet(WorldPort *port) {
    return (RoutedOutlet){world_port_send, port};
}

Task *world_task(const char *name) {
    for (const WorldPort *port = sockets.newest_port; port; port = port->older)
        if (strcmp(port->name, name) == 0)
            return port->task;
    return NULL;
}
