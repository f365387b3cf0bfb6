#include "bridge/switchboard.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static const double GREETING_PERIOD = 1, SILENCE = 3;

Line *switchboard_open(Switchboard *board, const char *link, const char *role, unsigned habits,
                       Error *error) {
    Line *line = board->lines;
    while (line < board->lines + board->count && strcmp(link_name(line->link), link) != 0)
        line++;
    if (line == board->lines + board->count) {
        assert(board->count < MOST_LINES);
        *line = (Line){.link = link_open(link, &board->notifier, error),
                       .heard = -INFINITY,
                       .prodded = -INFINITY};
        if (!line->link)
            return NULL;
        snprintf(line->role, sizeof line->role, "%s", role);
        board->count++;
    }
    line->habits |= habits;
    return line;
}

bool switchboard_open_end(Switchboard *board, const char *link, const char *sensor, const char *end,
                          unsigned habits, Line **line, Error *error) {
    char role[sizeof(*line)->role];
    snprintf(role, sizeof role, "%s %s", sensor, end);
    return !link[0] || (*line = switchboard_open(board, link, role, habits, error));
}

void switchboard_close(Switchboard *board) {
    while (board->count > 0)
        link_close(board->lines[--board->count].link);
}

void switchboard_tap(Switchboard *board, Wiretap wiretap) {
    for (size_t i = 0; i < board->count; i++)
        board->lines[i].wiretap = wiretap;
}

static void leak(const Line *line, Traffic traffic, int peer, const void *bytes, size_t size) {
    if (line->wiretap.overhear)
        line->wiretap.overhear(line->wiretap.context, line, traffic, peer, bytes, size);
}

static bool write_line(void *line, int peer, const void *bytes, size_t size) {
    bool written = link_write(((Line *)line)->link, peer, bytes, size);
    leak(line, TRAFFIC_OUT, peer, bytes, size);
    return written;
}

static double backlog_of(void *line, int peer) {
    const Link *link = ((Line *)line)->link;
    double seconds_a_byte = link_seconds_per_byte(link);
    return seconds_a_byte > 0 ? seconds_a_byte * (double)link_bytes_waiting(link, peer) : 0;
}

static bool has_peer(void *line, int peer) {
    return link_has_peer(((Line *)line)->link, peer);
}

static bool send_break(void *line) {
    leak(line, TRAFFIC_BREAK, LINK_ALL_PEERS, "", 0);
    return link_send_break(((Line *)line)->link);
}

Wire line_wire(Line *line) {
    return (Wire){write_line,
                  backlog_of,
                  has_peer,
                  send_break,
                  line,
                  link_kind(line->link),
                  link_seconds_per_byte(line->link)};
}

void line_listen(Line *line, Listener listener) {
    assert(line->listener_count < MOST_LISTENERS);
    line->listeners[line->listener_count++] = listener;
}

static void pass_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram) {
    Line *line = context;
    line->heard = line->now;
    leak(line, TRAFFIC_IN, peer, bytes, size);
    for (const Listener *each = line->listeners; each < line->listeners + line->listener_count;
         each++)
        each->on_data(each->context, peer, bytes, size, datagram, line->now);
}

static void pass_peer(void *context, int peer, bool present) {
    Line *line = context;
    if (present && (line->habits & LINE_REDIALS) && link_kind(line->link) != LINK_UDPOUT)
        line->prodded = line->now;
    if (present && (line->habits & LINE_AUTO_BAUDS) && link_is_real_port(line->link))
        send_break(line);
    for (const Listener *each = line->listeners; each < line->listeners + line->listener_count;
         each++)
        if (each->on_peer)
            each->on_peer(each->context, peer, present, line->now);
}

// When a quiet far end is next to be prodded.
static double prod_due(const Line *line) {
    LinkKind kind = link_kind(line->link);
    bool greets =
        (line->habits & LINE_REGREETS) || ((line->habits & LINE_GREETS) && isinf(line->heard));
    if (kind == LINK_UDPOUT && greets)
        return greater(line->heard + SILENCE, line->prodded + GREETING_PERIOD);
    if (kind == LINK_TCPOUT && (line->habits & LINE_REDIALS) && link_has_peer(line->link, 0))
        return greater(line->heard, line->prodded) + SILENCE;
    return INFINITY;
}

static void prod(const Switchboard *board, Line *line) {
    line->prodded = line->now;
    if (link_kind(line->link) == LINK_UDPOUT) { // or the far end could not know where to send
        write_line(line, LINK_ALL_PEERS, "", 0);
        return;
    }
    notify(&board->notifier, "%s: silent for %.0f s", link_name(line->link), SILENCE);
    link_reconnect(line->link);
}

size_t switchboard_prepare(Switchboard *board, bool paused, struct pollfd *polls, double *wake_at) {
    size_t count = 0;
    for (Line *line = board->lines; line < board->lines + board->count; line++) {
        line->polled = !paused || !(line->habits & LINE_PAUSES);
        line->first_poll = count;
        if (!line->polled)
            continue;
        count += link_prepare(line->link, polls + count, wake_at);
        *wake_at = lesser(*wake_at, greater(0, prod_due(line)));
    }
    return count;
}

void switchboard_service(Switchboard *board, const struct pollfd *polls, double now) {
    // Commands and newcomers first, and then the readings that they should see.
    for (unsigned pauses = 0; pauses <= LINE_PAUSES; pauses++) {
        for (Line *line = board->lines; line < board->lines + board->count; line++) {
            if (!line->polled || (line->habits & LINE_PAUSES) != pauses)
                continue;
            line->now = now;
            link_service(line->link, polls + line->first_poll, now,
                         &(LinkHandler){pass_data, pass_peer, line});
            if (now >= prod_due(line))
                prod(board, line);
        }
    }
}
