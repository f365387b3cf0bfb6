#include "net/channel.h"

#include "net/sockets.h"

#include <stdlib.h>
#include <string.h>

struct Channel {
    Identity identity;
    void *context, *socket, *monitor;
    int descriptor;
    Trouble trouble;
    zmq_msg_t received;
};

static bool connect_socket(Channel *channel) {
    const Identity *identity = &channel->identity;
    void *socket = channel->socket = zmq_socket(channel->context, ZMQ_DEALER);
    socket_set(socket, ZMQ_IMMEDIATE, 1); // or old poses would all arrive after an outage
    socket_set(socket, ZMQ_LINGER, 0);
    socket_set(socket, ZMQ_RECONNECT_IVL, 100);
    socket_set(socket, ZMQ_IPV6, strchr(identity->server, '[') != NULL);
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){LARGEST_REPLY}, sizeof(int64_t));
    channel->descriptor = socket_descriptor(socket);
    if (identity->server_key[0]) {
        if (zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, identity->server_key, KEY_TEXT_SIZE) != 0 ||
            zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, identity->public_key, KEY_TEXT_SIZE) != 0 ||
            zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, identity->secret_key, KEY_TEXT_SIZE) != 0)
            return false;
        channel->monitor = monitor_open(
            channel->context, socket,
            ZMQ_EVENT_CLOSED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH |
                ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL);
    }
    return zmq_connect(socket, identity->server) == 0;
}

static void close_socket(Channel *channel) {
    monitor_close(channel->monitor, channel->socket);
    channel->monitor = NULL;
    zmq_close(channel->socket);
}

Channel *channel_open(const Identity *identity, Error *error) {
    Channel *channel = calloc(1, sizeof *channel);
    if (channel) {
        channel->identity = *identity;
        zmq_msg_init(&channel->received);
        channel->context = zmq_ctx_new();
        if (connect_socket(channel))
            return channel;
    }
    error_set(error, ERROR_INPUT, "cannot connect to %s: %s", identity->server,
              zmq_strerror(errno));
    channel_close(channel);
    return NULL;
}

void channel_close(Channel *channel) {
    if (!channel)
        return;
    zmq_msg_close(&channel->received);
    socket_set(channel->socket, ZMQ_LINGER, 100); // time for a farewell
    close_socket(channel);
    context_close(channel->context);
    free(channel);
}

void channel_renew(Channel *channel) {
    close_socket(channel);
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

Trouble channel_trouble(Channel *channel, Error *error) {
    for (int event = 0, value = 0; monitor_next(channel->monitor, &event, &value);)
        channel->trouble = event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED     ? TROUBLE_NONE
                           : event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH ? TROUBLE_KEY_REFUSED
                           : event == ZMQ_EVENT_CLOSED                ? TROUBLE_UNREACHABLE
                                                                      : TROUBLE_HANDSHAKE;
    static const char *const causes[] = {
        "does not answer", "cannot be reached; check that it runs, and the address",
        "hangs up; it may be another server than the one in this identity",
        "refuses this identity; it is unknown there, or has been revoked"};
    error_set(error, ERROR_LINK, "the server at %s %s", channel->identity.server,
              causes[channel->trouble]);
    return channel->trouble;
}
