#include "host/serve.h"

#include "base/clock.h"
#include "host/host.h"
#include "host/world_process.h"

#include <string.h>
#include <unistd.h>
#include <zmq.h>

static bool send_to_agent(void *socket, const Route *route, const uint8_t *bytes, size_t size) {
    return zmq_send(socket, route->peer, route->size, ZMQ_DONTWAIT | ZMQ_SNDMORE) >= 0 &&
           zmq_send(socket, bytes, size, ZMQ_DONTWAIT) >= 0;
}

static bool receive_one(void *socket, zmq_msg_t *part, Host *host) {
    Route route;
    int size = zmq_recv(socket, route.peer, sizeof route.peer, ZMQ_DONTWAIT);
    if (size < 0)
        return false;
    route.size = (uint8_t)size;
    do
        zmq_msg_recv(part, socket, 0);
    while (zmq_msg_more(part));
    host_receive(host, &route, zmq_msg_data(part), zmq_msg_size(part), clock_now());
    return true;
}

bool serve_world(World *world, int listener, Error *error) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_ROUTER);
    uid_t user = getuid(); // an abstract socket has no permissions of its own
    char address[WORLD_ADDRESS_SIZE];
    world_listener_address(listener, address);
    if (zmq_setsockopt(socket, ZMQ_USE_FD, &listener, sizeof listener) != 0 ||
        zmq_setsockopt(socket, ZMQ_IPC_FILTER_UID, &user, sizeof user) != 0 ||
        zmq_bind(socket, address) != 0)
        return FAIL(error, ERROR_LINK, "the world cannot listen: %s", zmq_strerror(errno));
    struct pollfd changed = {.events = POLLIN};
    size_t size = sizeof changed.fd;
    zmq_getsockopt(socket, ZMQ_FD, &changed.fd, &size);
    Host *host = host_new(world, (RoutedOutlet){send_to_agent, socket}, clock_now());
    zmq_msg_t part;
    zmq_msg_init(&part);
    for (;;) {
        double due = host_advance(host, clock_now());
        if (!receive_one(socket, &part, host))
            clock_poll_until(&changed, 1, due);
    }
}
