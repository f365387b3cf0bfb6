// udpin: whoever sends a datagram becomes a peer. Silence does not end that, since a client may
// ask once and then only listen: a peer goes when its port closes or a newcomer needs its place.
#include "link/socket.h"
#include "link/transport.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include <linux/errqueue.h> // needs <time.h> first

typedef struct {
    LinkAddress addresses[LINK_MOST_PEERS];
    uint64_t last_heard[LINK_MOST_PEERS]; // as a count of datagrams
    uint64_t datagrams;
} UdpIn;

static bool udp_in_open(Link *link, Error *error) {
    link->watched = link_socket_listen(&link->spec, SOCK_DGRAM, error);
    if (link->watched < 0)
        return false;
    // Without these an unconnected socket is not told of closed ports.
    link_socket_set(link->watched, IPPROTO_IP, IP_RECVERR, 1);
    link_socket_set(link->watched, IPPROTO_IPV6, IPV6_RECVERR, 1);
    return true;
}

static void udp_in_close(Link *link) {
    link_socket_close(link->watched);
}

static int find_peer(const Link *link, const LinkAddress *address) {
    const UdpIn *udp = link->state;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        if (link->peers[peer].present && link_address_equal(&udp->addresses[peer], address))
            return peer;
    return -1;
}

static void say_of_peer(Link *link, int peer, const char *change) {
    const UdpIn *udp = link->state;
    char text[LINK_ADDRESS_TEXT];
    link_address_text(&udp->addresses[peer], text);
    link_say_of_client(link, text, change);
}

static int admit(Link *link, const LinkAddress *address) {
    UdpIn *udp = link->state;
    int peer = link_unused_peer(link);
    if (peer < 0) {
        peer = 0;
        for (int other = 1; other < LINK_MOST_PEERS; other++)
            if (udp->last_heard[other] < udp->last_heard[peer])
                peer = other;
        say_of_peer(link, peer, "was silent longest, and makes way for a newcomer");
        link_remove_peer(link, peer);
    }
    udp->addresses[peer] = *address;
    say_of_peer(link, peer, "joined");
    link_add_peer(link, peer, -1);
    return peer;
}

static void receive(Link *link) {
    UdpIn *udp = link->state;
    LinkAddress address = {0};
    socklen_t address_size = sizeof address;
    ssize_t size =
        recvfrom(link->watched, link->input, sizeof link->input, 0, &address.any, &address_size);
    if (size < 0)
        return;
    int peer = find_peer(link, &address);
    if (peer < 0)
        peer = admit(link, &address);
    udp->last_heard[peer] = ++udp->datagrams;
    link_deliver(link, peer, (size_t)size);
}

// The kernel's report gives the address that a datagram did not reach, and why.
static void read_bounce(Link *link) {
    LinkAddress address = {0};
    union {
        struct cmsghdr header;
        char room[256];
    } control;
    char unwanted; // with nowhere to put the datagram, qemu-user leaves the report unread
    struct msghdr report = {.msg_name = &address,
                            .msg_namelen = sizeof address,
                            .msg_iov = &(struct iovec){&unwanted, 1},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    if (recvmsg(link->watched, &report, MSG_ERRQUEUE) < 0) {
        receive(link); // clears an error that came with no report
        return;
    }
    struct sock_extended_err bounce = {0};
    if (report.msg_controllen >= CMSG_LEN(sizeof bounce))
        memcpy(&bounce, control.room + CMSG_LEN(0), sizeof bounce);
    int peer = find_peer(link, &address);
    if (bounce.ee_errno != ECONNREFUSED)
        return;
    link->counters.drops[LINK_DROP_REFUSED]++;
    if (peer >= 0) {
        say_of_peer(link, peer, "left");
        link_remove_peer(link, peer);
    }
}

static void udp_in_on_watched(Link *link, short events) {
    if (events & POLLERR)
        read_bounce(link);
    if (events & POLLIN)
        receive(link);
}

static int udp_in_send(Link *link, int peer, const void *bytes, size_t size) {
    const UdpIn *udp = link->state;
    // The first failure may only be the news of an earlier datagram, to another peer.
    if (link_socket_send(link->watched, &udp->addresses[peer], bytes, size) == 0)
        return 0;
    return link_socket_send(link->watched, &udp->addresses[peer], bytes, size);
}

const LinkTransport LINK_UDPIN_TRANSPORT = {
    .state_size = sizeof(UdpIn),
    .most_peers = LINK_MOST_PEERS,
    .is_socket = true,
    .open = udp_in_open,
    .close = udp_in_close,
    .on_watched = udp_in_on_watched,
    .send_datagram = udp_in_send,
};
