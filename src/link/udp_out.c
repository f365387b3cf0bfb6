// udpout: one fixed peer, which counts as present whether or not it is listening.
#include "link/socket.h"
#include "link/transport.h"

#include <errno.h>
#include <string.h>

typedef struct {
    bool refused; // and not heard from since
} UdpOut;

static bool udp_out_open(Link *link, Error *error) {
    LinkAddress addresses[LINK_MOST_ADDRESSES];
    if (!link_resolve(&link->spec, addresses, error))
        return false;
    link->watched = link_socket_new(addresses, SOCK_DGRAM);
    if (link->watched < 0 ||
        connect(link->watched, &addresses->any, link_address_size(addresses)) != 0)
        return FAIL(error, ERROR_LINK, "cannot reach %s: %s; %s", link->spec.host, strerror(errno),
                    errno == EACCES ? "name one host, not a broadcast address"
                                    : "check the cable and this computer's address");
    link_add_peer(link, 0, -1);
    return true;
}

static void udp_out_close(Link *link) {
    link_socket_close(link->watched);
}

static void note_refusal(Link *link, int cause) {
    UdpOut *udp = link->state;
    if (!udp->refused)
        link_say(link, "nothing is listening there (%s); still sending", strerror(cause));
    udp->refused = true;
}

static void udp_out_on_watched(Link *link, short events) {
    (void)events;
    UdpOut *udp = link->state;
    ssize_t size = recv(link->watched, link->input, sizeof link->input, 0);
    if (size >= 0) {
        if (udp->refused)
            link_say(link, "answering");
        udp->refused = false;
        link_deliver(link, 0, (size_t)size);
    } else if (errno != EAGAIN && errno != EINTR) {
        link->counters.drops[LINK_DROP_REFUSED]++;
        note_refusal(link, errno);
    }
}

static int udp_out_send(Link *link, int peer, const void *bytes, size_t size) {
    (void)peer;
    int failure = link_socket_send(link->watched, NULL, bytes, size);
    if (failure != ECONNREFUSED)
        return failure;
    // That was the fate of an earlier datagram; this one has not been tried.
    link->counters.drops[LINK_DROP_REFUSED]++;
    note_refusal(link, failure);
    return link_socket_send(link->watched, NULL, bytes, size);
}

const LinkTransport LINK_UDPOUT_TRANSPORT = {
    .state_size = sizeof(UdpOut),
    .most_peers = 1,
    .is_socket = true,
    .open = udp_out_open,
    .close = udp_out_close,
    .on_watched = udp_out_on_watched,
    .send_datagram = udp_out_send,
};
