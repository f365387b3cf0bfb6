#include "net/sockets.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

void socket_set(void *socket, int option, int value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

int socket_descriptor(void *socket) {
    int descriptor = -1;
    size_t size = sizeof descriptor;
    zmq_getsockopt(socket, ZMQ_FD, &descriptor, &size);
    return descriptor;
}

void *monitor_open(void *context, void *socket, int events) {
    static atomic_uint count; // a name is not free again at once
    char address[32];
    snprintf(address, sizeof address, "inproc://monitor-%u", count++);
    void *monitor = zmq_socket(context, ZMQ_PAIR);
    socket_set(monitor, ZMQ_RCVHWM, 0); // a full queue would stop all of ZeroMQ's I/O
    zmq_socket_monitor(socket, address, events);
    zmq_connect(monitor, address);
    return monitor;
}

void monitor_close(void *monitor, void *socket) {
    if (!monitor)
        return;
    zmq_socket_monitor(socket, NULL, 0);
    zmq_close(monitor);
}

bool monitor_next(void *monitor, int *event, int *value) {
    uint8_t head[6];
    if (!monitor || zmq_recv(monitor, head, sizeof head, ZMQ_DONTWAIT) < 0)
        return false;
    uint16_t number = 0;
    memcpy(&number, head, sizeof number);
    memcpy(value, head + sizeof number, sizeof *value);
    *event = number;
    zmq_recv(monitor, head, 0, 0); // the address
    return true;
}

void context_close(void *context) {
    while (zmq_ctx_term(context) != 0 && errno == EINTR)
        continue;
}
