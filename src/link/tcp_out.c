// tcpout: one connection, made and remade in the background. While it is being made, the socket
// is the link's watched descriptor and the timer is its deadline.
#include "link/socket.h"
#include "link/transport.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

static const double CONNECT_SECONDS = 3;
enum { UNACKNOWLEDGED_MILLISECONDS = 10000 }; // keepalive covers only a connection that is idle

typedef struct {
    LinkAddress addresses[LINK_MOST_ADDRESSES];
    size_t address_count, current;
    bool said_down, was_connected;
} TcpOut;

static bool tcp_out_open(Link *link, Error *error) {
    TcpOut *tcp = link->state;
    tcp->address_count = link_resolve(&link->spec, tcp->addresses, error);
    link->watched_events = POLLOUT;
    link->timer = LINK_AT_ONCE;
    return tcp->address_count > 0;
}

static void tcp_out_close(Link *link) {
    link_socket_close(link->watched);
    if (link->peers[0].present)
        close(link->peers[0].descriptor);
}

static void abandon_attempt(Link *link, int cause) {
    TcpOut *tcp = link->state;
    link_socket_close(link->watched);
    link->watched = -1;
    tcp->current = (tcp->current + 1) % tcp->address_count;
    if (tcp->current != 0) {
        link->timer = LINK_AT_ONCE;
        return;
    }
    link->timer = link->now + LINK_RETRY_SECONDS;
    if (!tcp->said_down)
        link_say(link, "cannot connect yet (%s); still trying", strerror(cause));
    tcp->said_down = true;
}

static void tcp_out_on_timer(Link *link) {
    const TcpOut *tcp = link->state;
    const LinkAddress *address = &tcp->addresses[tcp->current];
    if (link->watched >= 0) {
        abandon_attempt(link, ETIMEDOUT);
        return;
    }
    link->watched = link_socket_new(address, SOCK_STREAM);
    link->timer = link->now + CONNECT_SECONDS;
    if (link->watched < 0 ||
        (connect(link->watched, &address->any, link_address_size(address)) && errno != EINPROGRESS))
        abandon_attempt(link, errno);
}

// Returns 0 or an errno.
static int attempt_outcome(int descriptor, const LinkAddress *target) {
    int failure = 0;
    LinkAddress own = {0};
    socklen_t failure_size = sizeof failure, own_size = sizeof own;
    getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &failure, &failure_size);
    getsockname(descriptor, &own.any, &own_size);
    // Retrying a closed local port, a socket is sooner or later given that port and meets itself.
    return link_address_equal(&own, target) ? ECONNREFUSED : failure;
}

static void tcp_out_on_watched(Link *link, short events) {
    (void)events;
    TcpOut *tcp = link->state;
    int descriptor = link->watched;
    int failure = attempt_outcome(descriptor, &tcp->addresses[tcp->current]);
    if (failure) {
        abandon_attempt(link, failure);
        return;
    }
    link->watched = -1;
    link->timer = INFINITY;
    link_socket_tune_tcp(descriptor);
    link_socket_set(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, UNACKNOWLEDGED_MILLISECONDS);
    link->counters.reopenings += tcp->was_connected;
    tcp->was_connected = true;
    link_say(link, "connected");
    link_add_peer(link, 0, descriptor);
}

static void tcp_out_on_stream_end(Link *link, int peer, int cause) {
    TcpOut *tcp = link->state;
    close(link->peers[peer].descriptor);
    link->timer = cause == LINK_END_REQUESTED ? LINK_AT_ONCE : link->now + LINK_RETRY_SECONDS;
    tcp->said_down = true;
    link_say(link, "disconnected (%s); reconnecting", link_stream_end_text(cause));
    link_remove_peer(link, peer);
}

const LinkTransport LINK_TCPOUT_TRANSPORT = {
    .state_size = sizeof(TcpOut),
    .most_peers = 1,
    .is_socket = true,
    .can_reconnect = true,
    .open = tcp_out_open,
    .close = tcp_out_close,
    .on_watched = tcp_out_on_watched,
    .on_timer = tcp_out_on_timer,
    .on_stream_end = tcp_out_on_stream_end,
};
