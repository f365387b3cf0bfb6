#include "host/world_process.h"

#include "base/clock.h"
#include "base/file.h"
#include "net/sockets.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int world_listener_open(Error *error) {
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un any = {.sun_family = AF_UNIX}; // with no name, the kernel picks one
    if (listener >= 0 && bind(listener, (struct sockaddr *)&any, sizeof any.sun_family) == 0 &&
        listen(listener, 64) == 0)
        return listener;
    error_set(error, ERROR_LINK, "cannot make a socket for the world: %s", strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

void world_listener_address(int listener, char address[WORLD_ADDRESS_SIZE]) {
    struct sockaddr_un name = {0};
    socklen_t size = sizeof name - 1;
    getsockname(listener, (struct sockaddr *)&name, &size);
    snprintf(address, WORLD_ADDRESS_SIZE, "ipc://@%s", name.sun_path + 1);
}

static bool write_packed(void *descriptor, const uint8_t *bytes, size_t size) {
    return file_write_all(*(int *)descriptor, bytes, size);
}

bool world_process_start(Process *process, int listener, const Gpool__WorldStart *start,
                         Error *error) {
    return world_process_start_leased(process, listener, -1, start, error);
}

bool world_process_start_leased(Process *process, int listener, int lease,
                                const Gpool__WorldStart *start, Error *error) {
    int passed = memfd_create("start", MFD_CLOEXEC);
    bool started = passed >= 0 && outlet_send(&(Outlet){write_packed, &passed}, &start->base);
    if (!started)
        error_set(error, ERROR_LINK, "cannot pass the scene to the world: %s", strerror(errno));
    else
        started = process_start(process, (const char *[]){"host", "--", start->path, NULL},
                                (int[]){listener, passed, lease}, lease < 0 ? 2 : 3, error);
    if (passed >= 0)
        close(passed);
    return started;
}

double world_process_seconds(const Process *process) {
    clockid_t clock = 0;
    struct timespec spent;
    return process->id && clock_getcpuclockid(process->id, &clock) == 0 &&
                   clock_gettime(clock, &spent) == 0
               ? seconds_of(spent)
               : 0;
}

void world_process_limit_files(const Process *process, uint64_t largest) {
    struct rlimit limit;
    if (!process->id || prlimit(process->id, RLIMIT_FSIZE, NULL, &limit) != 0)
        return;
    limit.rlim_cur = largest < limit.rlim_max ? largest : limit.rlim_max;
    prlimit(process->id, RLIMIT_FSIZE, &limit, NULL);
}

void *world_socket_open(void *context) {
    process_allow_many_files();
    void *socket = zmq_socket(context, ZMQ_ROUTER);
    socket_set(socket, ZMQ_LINGER, 0);
    socket_set(socket, ZMQ_ROUTER_MANDATORY, 1);
    return socket;
}

void world_socket_connect(void *socket, uint64_t route, int listener,
                          char address[WORLD_ADDRESS_SIZE]) {
    world_listener_address(listener, address);
    zmq_setsockopt(socket, ZMQ_CONNECT_ROUTING_ID, &route, sizeof route);
    zmq_connect(socket, address);
}

bool world_socket_send(void *socket, uint64_t route, const Badge *badge, const void *bytes,
                       size_t size) {
    const int more = ZMQ_DONTWAIT | ZMQ_SNDMORE;
    return zmq_send(socket, &route, sizeof route, more) >= 0 &&
           zmq_send(socket, badge, sizeof *badge, more) >= 0 &&
           zmq_send(socket, bytes, size, ZMQ_DONTWAIT) >= 0;
}

bool world_socket_receive(void *socket, uint64_t *route, Badge *badge, zmq_msg_t *reply) {
    *route = 0;
    *badge = (Badge){0};
    if (zmq_recv(socket, route, sizeof *route, ZMQ_DONTWAIT) < 0)
        return false;
    while (zmq_msg_recv(reply, socket, 0) >= 0 && zmq_msg_more(reply))
        if (zmq_msg_size(reply) == sizeof *badge)
            memcpy(badge, zmq_msg_data(reply), sizeof *badge);
    return true;
}
