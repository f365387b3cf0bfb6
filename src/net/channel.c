#include "net/channel.h"

#include <stdlib.h>
#include <string.h>
#include <zmq.h>

struct Channel {
    void *context, *socket;
    int descriptor;
    zmq_msg_t received;
    char address[];
};

static void set_option(void *socket, int option, int value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static bool connect_socket(Channel *channel) {
    channel->descriptor = -1;
    channel->socket = zmq_socket(channel->context, ZMQ_DEALER);
    if (!channel->socket)
        return false;
    set_option(channel->socket, ZMQ_IMMEDIATE, 1); // or old poses would all arrive after an outage
    set_option(channel->socket, ZMQ_LINGER, 0);
    set_option(channel->socket, ZMQ_RECONNECT_IVL, 50);
    size_t size = sizeof channel->descriptor;
    zmq_getsockopt(channel->socket, ZMQ_FD, &channel->descriptor, &size);
    return zmq_connect(channel->socket, channel->address) == 0;
}

Channel *channel_open(const char *address, Error *error) {
    size_t address_size = strlen(address) + 1;
    Channel *channel = calloc(1, sizeof *channel + address_size);
    if (channel) {
        memcpy(channel->address, address, address_size);
        zmq_msg_init(&channel->received);
        channel->context = zmq_ctx_new();
        if (connect_socket(channel))
            return channel;
    }
    error_set(error, ERROR_INPUT, "cannot connect to %s: %s", address, zmq_strerror(errno));
    channel_close(channel);
    return NULL;
}

void channel_close(Channel *channel) {
    if (!channel)
        return;
    zmq_msg_close(&channel->received);
    set_option(channel->socket, ZMQ_LINGER, 100); // time for a farewell
    zmq_close(channel->socket);
    while (zmq_ctx_term(channel->context) != 0 && errno == EINTR)
        continue;
    free(channel);
}

void channel_renew(Channel *channel) {
    zmq_close(channel->socket);
    connect_socket(channel);
}

static bool send_message(void *context, const uint8_t *bytes, size_t size) {
    return zmq_send(((Channel *)context)->socket, bytes, size, ZMQ_DONTWAIT) >= 0;
}

Outlet channel_outlet(Channel *channel) {
    return (Outlet){send_message, channel};
}

bool channel_receive(Channel *channel, const uint8_t **bytes, size_t *size) {
    if (zmq_msg_recv(&channel->received, channel->socket, ZMQ_DONTWAIT) < 0)
        return false;
    *bytes = zmq_msg_data(&channel->received);
    *size = zmq_msg_size(&channel->received);
    return true;
}

int channel_descriptor(const Channel *channel) {
    return channel->descriptor;
}
