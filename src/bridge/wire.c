#include "bridge/wire.h"

static bool write_link(void *link, int peer, const void *bytes, size_t size) {
    return link_write(link, peer, bytes, size);
}

static double backlog_of_link(void *link, int peer) {
    double seconds_a_byte = link_seconds_per_byte(link);
    return seconds_a_byte > 0 ? seconds_a_byte * (double)link_bytes_waiting(link, peer) : 0;
}

Wire wire_of_link(Link *link) {
    return (Wire){write_link, backlog_of_link, link};
}

typedef struct {
    const Listener *listener;
    double now;
} Timed;

static void pass_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    const Timed *timed = context;
    timed->listener->on_data(timed->listener->context, peer, bytes, size, datagram, timed->now);
}

static void pass_peer(void *context, int peer, bool present) {
    const Timed *timed = context;
    timed->listener->on_peer(timed->listener->context, peer, present, timed->now);
}

void listener_service(const Listener *listener, Link *link, const struct pollfd *polls,
                      double now) {
    link_service(link, polls, now, &(LinkHandler){pass_data, pass_peer, &(Timed){listener, now}});
}
