#include "link/link.h"

#include "base/memory.h"
#include "link/transport.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

// Lines about clients: this many at once, then one a second.
enum { CHATTER_BURST = 4 * LINK_MOST_PEERS };

static const LinkTransport *const TRANSPORTS[] = {
    [LINK_SERIAL] = &LINK_SERIAL_TRANSPORT, [LINK_PTY] = &LINK_PTY_TRANSPORT,
    [LINK_UDPIN] = &LINK_UDPIN_TRANSPORT,   [LINK_UDPOUT] = &LINK_UDPOUT_TRANSPORT,
    [LINK_TCPIN] = &LINK_TCPIN_TRANSPORT,   [LINK_TCPOUT] = &LINK_TCPOUT_TRANSPORT,
};

Link *link_open(const char *spec, const Notifier *notifier, Error *error) {
    LinkSpec parsed;
    if (!link_spec_parse(spec, &parsed, error))
        return NULL;
    Link *link = memory_new(1, sizeof *link);
    link->transport = TRANSPORTS[parsed.kind];
    link->state = memory_new(1, link->transport->state_size);
    link->peers = memory_new((size_t)link->transport->most_peers, sizeof *link->peers);
    link->name = string_copy(spec);
    link->spec = parsed;
    link->notifier = notifier ? *notifier : (Notifier){0};
    link->watched = -1;
    link->watched_events = POLLIN;
    link->timer = INFINITY;
    link->chatter_until = -INFINITY;
    if (link->transport->open(link, error))
        return link;
    error_prefix(error, "%.300s: ", spec);
    link_close(link);
    return NULL;
}

void link_close(Link *link) {
    if (!link)
        return;
    link->transport->close(link);
    free(link->name);
    free(link->peers);
    free(link->state);
    free(link);
}

static void tell_handler_of_peer(Link *link, int peer, bool present) {
    link->peers[peer].announced = present;
    if (link->handler->on_peer)
        link->handler->on_peer(link->handler->context, peer, present);
}

void link_add_peer(Link *link, int peer, int descriptor) {
    LinkPeer *added = &link->peers[peer];
    added->present = true;
    added->input_ended = false;
    added->end = 0;
    added->descriptor = descriptor;
    link->counters.peers++;
    if (link->handler) // else the link is being opened, and the first service tells it
        tell_handler_of_peer(link, peer, true);
}

void link_remove_peer(Link *link, int peer) {
    LinkPeer *removed = &link->peers[peer];
    removed->present = false;
    link->counters.peers--;
    link->counters.drops[LINK_DROP_PEER_LOST] += removed->queue.messages;
    link_queue_clear(&removed->queue);
    tell_handler_of_peer(link, peer, false);
}

int link_unused_peer(const Link *link) {
    for (int peer = 0; peer < link->transport->most_peers; peer++)
        if (!link->peers[peer].present)
            return peer;
    return -1;
}

void link_deliver(Link *link, int peer, size_t size) {
    link->counters.bytes_in += size;
    if (link->handler->on_data)
        link->handler->on_data(link->handler->context, peer, link->input, size,
                               link_carries_datagrams(link));
}

void link_say(const Link *link, const char *format, ...) {
    char line[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    notify(&link->notifier, "%s: %s", link->name, line);
}

void link_say_of_client(Link *link, const char *client, const char *change) {
    if (link->chatter_until >= link->now + CHATTER_BURST)
        return;
    link->chatter_until = fmax(link->chatter_until, link->now) + 1;
    link_say(link, "%s %s", client, change);
}

size_t link_prepare(Link *link, struct pollfd *polls, double *wake_at) {
    size_t count = 0;
    *wake_at = fmin(*wake_at, link->timer);
    for (int index = 0; index < link->transport->most_peers; index++) {
        const LinkPeer *peer = &link->peers[index];
        if (!peer->present)
            continue;
        if (peer->end || !peer->announced)
            *wake_at = LINK_AT_ONCE;
        if (peer->descriptor < 0)
            continue;
        int events =
            (peer->input_ended ? 0 : POLLIN) | (link_queue_can_send(&peer->queue) ? POLLOUT : 0);
        link->polled_peers[count] = index;
        polls[count++] = (struct pollfd){.fd = peer->descriptor, .events = (short)events};
    }
    link->polled_peer_count = count;
    // Last, so that poll() never shows a newcomer's data without the news of its coming.
    link->polled_watched = link->watched >= 0;
    if (link->polled_watched)
        polls[count++] = (struct pollfd){.fd = link->watched, .events = link->watched_events};
    return count;
}

static void service_stream(Link *link, int peer, short events) {
    if (link->peers[peer].present && (events & POLLOUT))
        link_stream_flush(link, peer);
    if (link->peers[peer].present && (events & ~POLLOUT))
        link_stream_read(link, peer, events);
}

static void end_finished_streams(Link *link) {
    for (int peer = 0; peer < link->transport->most_peers; peer++)
        if (link->peers[peer].present && link->peers[peer].end)
            link->transport->on_stream_end(link, peer, link->peers[peer].end);
}

void link_service(Link *link, const struct pollfd *polls, double now, const LinkHandler *handler) {
    link->now = now;
    link->handler = handler;
    if (link->peers[0].present && !link->peers[0].announced)
        tell_handler_of_peer(link, 0, true);
    bool watched_is_ready = link->polled_watched && polls[link->polled_peer_count].revents;
    if (watched_is_ready)
        link->transport->on_watched(link, polls[link->polled_peer_count].revents);
    for (size_t i = 0; i < link->polled_peer_count; i++) {
        // A hang-up may have been that of a peer whose place a newcomer has just taken.
        int events = polls[i].revents & (watched_is_ready ? POLLIN | POLLOUT : ~0);
        service_stream(link, link->polled_peers[i], (short)events);
    }
    end_finished_streams(link);
    if (link->timer <= now) {
        link->timer = INFINITY;
        link->transport->on_timer(link);
    }
    link->polled_peer_count = 0;
    link->polled_watched = false;
    link->handler = NULL;
}

static bool drop(Link *link, LinkDrop cause) {
    link->counters.drops[cause]++;
    return false;
}

static bool write_datagram(Link *link, int peer, const void *bytes, size_t size) {
    int failure = link->transport->send_datagram(link, peer, bytes, size);
    if (failure == EAGAIN || failure == ENOBUFS) // the socket's own buffer is the queue
        return drop(link, LINK_DROP_QUEUE_FULL);
    if (failure)
        return drop(link, failure == EMSGSIZE ? LINK_DROP_TOO_LARGE : LINK_DROP_REFUSED);
    link->counters.bytes_out += size;
    return true;
}

bool link_write(Link *link, int peer, const void *bytes, size_t size) {
    if (!link_has_peer(link, peer))
        return drop(link, LINK_DROP_NO_PEER);
    if (peer == LINK_ALL_PEERS) {
        bool all_took_it = true;
        for (int each = 0; each < link->transport->most_peers; each++)
            if (link->peers[each].present && !link_write(link, each, bytes, size))
                all_took_it = false;
        return all_took_it;
    }
    if (size > LINK_LARGEST_MESSAGE)
        return drop(link, LINK_DROP_TOO_LARGE);
    return link_carries_datagrams(link) ? write_datagram(link, peer, bytes, size)
                                        : link_stream_write(link, peer, bytes, size);
}

size_t link_bytes_waiting(const Link *link, int peer) {
    size_t most = 0;
    for (int each = 0; each < link->transport->most_peers; each++)
        if ((peer == LINK_ALL_PEERS || peer == each) && link->peers[each].queue.bytes > most)
            most = link->peers[each].queue.bytes;
    if (link->transport->bytes_in_kernel && link_has_peer(link, peer))
        most += link->transport->bytes_in_kernel(link);
    return most;
}

double link_seconds_per_byte(const Link *link) {
    const double bits_per_byte = 10; // with its start and stop bits
    return link->spec.baud ? bits_per_byte / link->spec.baud : 0;
}

void link_reconnect(Link *link) {
    for (int peer = 0; peer < link->transport->most_peers; peer++)
        if (link->transport->can_reconnect && link->peers[peer].present)
            link->peers[peer].end = LINK_END_REQUESTED;
}

bool link_send_break(Link *link) {
    static const char TRAINING[] = "UUUUUUUUUU";
    LinkQueue *queue = &link->peers[0].queue;
    if (!link->transport->on_barrier)
        return false;
    if (!link->peers[0].present)
        return drop(link, LINK_DROP_NO_PEER);
    if (!link_queue_has_room(queue, 2, sizeof TRAINING - 1))
        return drop(link, LINK_DROP_QUEUE_FULL);
    bool is_first = queue->messages == 0;
    link_queue_push(queue, "", 0);
    link_queue_push(queue, TRAINING, sizeof TRAINING - 1);
    if (is_first)
        link->transport->on_barrier(link);
    return true;
}

const char *link_name(const Link *link) {
    return link->name;
}

LinkKind link_kind(const Link *link) {
    return link->spec.kind;
}

bool link_is_real_port(const Link *link) {
    return link->transport->is_real_port && link->transport->is_real_port(link);
}

bool link_carries_datagrams(const Link *link) {
    return link->transport->send_datagram != NULL;
}

bool link_has_peer(const Link *link, int peer) {
    if (peer == LINK_ALL_PEERS)
        return link->counters.peers > 0;
    return peer >= 0 && peer < link->transport->most_peers && link->peers[peer].present;
}

const LinkCounters *link_counters(const Link *link) {
    return &link->counters;
}

const char *link_drop_name(LinkDrop cause) {
    static const char *const NAMES[LINK_DROP_CAUSES] = {
        [LINK_DROP_NO_PEER] = "no peer",     [LINK_DROP_QUEUE_FULL] = "queue full",
        [LINK_DROP_TOO_LARGE] = "too large", [LINK_DROP_PEER_LOST] = "peer lost",
        [LINK_DROP_REFUSED] = "refused",
    };
    return NAMES[cause];
}
