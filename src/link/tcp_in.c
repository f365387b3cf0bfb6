// tcpin: a listening socket, and a peer for each client.
#include "link/socket.h"
#include "link/transport.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// A client that has finished sending, as `echo ... | nc` does, gets this long for its replies.
static const double LINGER_SECONDS = 0.5;

typedef struct {
    int listener;
    bool said_full, said_failing;
    char names[LINK_MOST_PEERS][LINK_ADDRESS_TEXT];
    double linger_until[LINK_MOST_PEERS];
} TcpIn;

static bool tcp_in_open(Link *link, Error *error) {
    TcpIn *tcp = link->state;
    link->watched = tcp->listener = link_socket_listen(&link->spec, SOCK_STREAM, error);
    return tcp->listener >= 0;
}

static void tcp_in_close(Link *link) {
    const TcpIn *tcp = link->state;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        if (link->peers[peer].present)
            close(link->peers[peer].descriptor);
    link_socket_close(tcp->listener);
}

static void dismiss(Link *link, int peer) {
    TcpIn *tcp = link->state;
    close(link->peers[peer].descriptor);
    tcp->said_full = false;
    link_say_of_client(link, tcp->names[peer], "left");
    link_remove_peer(link, peer);
}

static int find_room(Link *link) {
    const TcpIn *tcp = link->state;
    int place = link_unused_peer(link);
    if (place >= 0)
        return place;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        if (link->peers[peer].input_ended &&
            (place < 0 || tcp->linger_until[peer] < tcp->linger_until[place]))
            place = peer;
    if (place >= 0)
        dismiss(link, place);
    return place;
}

// Out of descriptors, the listener stays ready, and polling it would spin.
static void rest_listener(Link *link, int cause) {
    TcpIn *tcp = link->state;
    if (!tcp->said_failing)
        link_say(link, "cannot take a client (%s); trying again", strerror(cause));
    tcp->said_failing = true;
    link->watched = -1;
    link->timer = fmin(link->timer, link->now + LINK_RETRY_SECONDS);
}

static void turn_away(Link *link, int descriptor) {
    TcpIn *tcp = link->state;
    close(descriptor);
    link->counters.clients_turned_away++;
    if (!tcp->said_full)
        link_say(link, "turning clients away; it takes %d at a time", LINK_MOST_PEERS);
    tcp->said_full = true;
}

static void tcp_in_on_watched(Link *link, short events) {
    (void)events;
    TcpIn *tcp = link->state;
    LinkAddress address = {0};
    socklen_t size = sizeof address;
    int descriptor = accept4(tcp->listener, &address.any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor < 0) {
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
            rest_listener(link, errno);
        return;
    }
    tcp->said_failing = false;
    int peer = find_room(link);
    if (peer < 0) {
        turn_away(link, descriptor);
        return;
    }
    link_socket_tune_tcp(descriptor);
    link_address_text(&address, tcp->names[peer]);
    link_say_of_client(link, tcp->names[peer], "joined");
    link_add_peer(link, peer, descriptor);
}

static void tcp_in_on_stream_end(Link *link, int peer, int cause) {
    TcpIn *tcp = link->state;
    LinkPeer *client = &link->peers[peer];
    if (cause != LINK_END_CLOSED || client->input_ended) {
        dismiss(link, peer);
        return;
    }
    client->end = 0;
    client->input_ended = true;
    tcp->linger_until[peer] = link->now + LINGER_SECONDS;
    link->timer = fmin(link->timer, tcp->linger_until[peer]);
}

static void tcp_in_on_timer(Link *link) {
    const TcpIn *tcp = link->state;
    link->watched = tcp->listener;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++) {
        if (!link->peers[peer].present || !link->peers[peer].input_ended)
            continue;
        if (tcp->linger_until[peer] <= link->now)
            dismiss(link, peer);
        else
            link->timer = fmin(link->timer, tcp->linger_until[peer]);
    }
}

const LinkTransport LINK_TCPIN_TRANSPORT = {
    .state_size = sizeof(TcpIn),
    .most_peers = LINK_MOST_PEERS,
    .is_socket = true,
    .can_reconnect = true,
    .open = tcp_in_open,
    .close = tcp_in_close,
    .on_watched = tcp_in_on_watched,
    .on_timer = tcp_in_on_timer,
    .on_stream_end = tcp_in_on_stream_end,
};
