#include "host/serve.h"

#include "base/clock.h"
#include "base/memory.h"
#include "host/border.h"
#include "host/world_process.h"
#include "net/sockets.h"

#include <string.h>
#include <unistd.h>

static bool send_to_agent(void *socket, const Route *route, const uint8_t *bytes, size_t size) {
    return zmq_send(socket, route->peer, route->size, ZMQ_DONTWAIT | ZMQ_SNDMORE) >= 0 &&
           (!route->badge.connection || zmq_send(socket, &route->badge, sizeof route->badge,
                                                 ZMQ_DONTWAIT | ZMQ_SNDMORE) >= 0) &&
           zmq_send(socket, bytes, size, ZMQ_DONTWAIT) >= 0;
}

static bool receive_one(void *socket, zmq_msg_t *part, Host *host) {
    Route route;
    int size = zmq_recv(socket, route.peer, sizeof route.peer, ZMQ_DONTWAIT);
    if (size < 0)
        return false;
    route.size = (uint8_t)size;
    route.badge = (Badge){0};
    while (zmq_msg_recv(part, socket, 0) >= 0 && zmq_msg_more(part))
        if (zmq_msg_size(part) == sizeof route.badge)
            memcpy(&route.badge, zmq_msg_data(part), sizeof route.badge);
    host_receive(host, &route, zmq_msg_data(part), zmq_msg_size(part), clock_now());
    return true;
}

typedef struct {
    void *socket;
    zmq_msg_t *part;
    Host *host;
    double due;
} Ear;

// Looking costs a system call, and a step breathes every few microseconds.
static bool take_one(void *context) {
    const double period = 100e-6;
    Ear *ear = context;
    double now = clock_now();
    if (now < ear->due)
        return false;
    bool taken = receive_one(ear->socket, ear->part, ear->host);
    ear->due = taken ? now : now + period;
    return taken;
}

static void serve(void *socket, Host *host, const World *world, const WorldRecording *recording) {
    struct pollfd polls[] = {
        {socket_descriptor(socket), POLLIN, 0}, {recording->signals, POLLIN, 0}, {-1, POLLIN, 0}};
    bool waits_for_robot = recording->setup.path;
    Recorder *recorder = NULL;
    zmq_msg_t part;
    zmq_msg_init(&part);
    Ear ear = {socket, &part, host, 0};
    host_listen_in_steps(host, (Listening){take_one, &ear});
    while (!polls[1].revents) {
        double now = clock_now();
        if (waits_for_robot && host_is_in_use(host)) {
            Error error;
            recorder = recorder_open(&recording->setup, world->scene, NOTIFY_STDERR, now, &error);
            if (!recorder)
                notify(&NOTIFY_STDERR, "warning: %s", error.text);
            host_record(host, recorder);
            waits_for_robot = false;
        }
        recorder_advance(recorder, now);
        double due = host_advance(host, now);
        polls[2].fd = host_descriptor(host);
        if (!receive_one(socket, &part, host))
            clock_poll_until(polls, COUNT_OF(polls), due);
    }
    zmq_msg_close(&part);
    recorder_close(recorder);
}

bool serve_world(World *world, Region *region, const Gpool__WorldStart *start, int listener,
                 const WorldRecording *recording, Error *error) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_ROUTER);
    uid_t user = getuid(); // an abstract socket has no permissions of its own
    char address[WORLD_ADDRESS_SIZE];
    world_listener_address(listener, address);
    if (zmq_setsockopt(socket, ZMQ_USE_FD, &listener, sizeof listener) != 0 ||
        zmq_setsockopt(socket, ZMQ_IPC_FILTER_UID, &user, sizeof user) != 0 ||
        zmq_bind(socket, address) != 0)
        return FAIL(error, ERROR_LINK, "the world cannot listen: %s", zmq_strerror(errno));
    Host *host = host_new(world, start, (RoutedOutlet){send_to_agent, socket}, clock_now(), error);
    if (!host)
        return false;
    if (region)
        border_open(host, region);
    serve(socket, host, world, recording);
    host_free(host);
    return true;
}
