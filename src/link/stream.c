// Reading and writing for the peers that are byte streams: terminals and TCP connections.
#include "link/transport.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool is_passing(int error_number) {
    return error_number == EAGAIN || error_number == EINTR;
}

static size_t send_some(Link *link, LinkPeer *peer, const uint8_t *bytes, size_t size) {
    ssize_t sent = link->transport->is_socket ? send(peer->descriptor, bytes, size, MSG_NOSIGNAL)
                                              : write(peer->descriptor, bytes, size);
    if (sent < 0) {
        if (!is_passing(errno))
            peer->end = errno;
        return 0;
    }
    link->counters.bytes_out += (size_t)sent;
    return (size_t)sent;
}

bool link_stream_write(Link *link, int peer, const uint8_t *bytes, size_t size) {
    LinkPeer *to = &link->peers[peer];
    size_t sent = 0;
    if (size > 0 && to->queue.messages == 0 && !to->end)
        sent = send_some(link, to, bytes, size);
    if (sent == size)
        return true;
    // An empty queue holds the largest message, so one that has begun is never cut here.
    if (to->end || !link_queue_has_room(&to->queue, 1, size - sent)) {
        link->counters.drops[to->end ? LINK_DROP_PEER_LOST : LINK_DROP_QUEUE_FULL]++;
        return false;
    }
    link_queue_push(&to->queue, bytes + sent, size - sent);
    return true;
}

void link_stream_flush(Link *link, int peer) {
    LinkPeer *to = &link->peers[peer];
    while (link_queue_can_send(&to->queue)) {
        size_t size = 0;
        const uint8_t *bytes = link_queue_front(&to->queue, &size);
        size_t sent = send_some(link, to, bytes, size);
        link_queue_consume(&to->queue, sent);
        if (sent < size)
            return;
    }
    if (link_queue_at_barrier(&to->queue))
        link->transport->on_barrier(link);
}

void link_stream_read(Link *link, int peer, short events) {
    LinkPeer *from = &link->peers[peer];
    ssize_t size = read(from->descriptor, link->input, sizeof link->input);
    bool hung_up = events & (POLLHUP | POLLERR | POLLNVAL);
    if (size > 0)
        link_deliver(link, peer, (size_t)size);
    else if (size < 0 && !is_passing(errno))
        from->end = errno;
    else if (hung_up || (size == 0 && link->transport->is_socket)) // a live terminal can read 0
        from->end = LINK_END_CLOSED;
}

const char *link_stream_end_text(int cause) {
    if (cause == LINK_END_REQUESTED)
        return "closed to start afresh";
    return cause == LINK_END_CLOSED ? "closed by the other end" : strerror(cause);
}
