// serial: one port, reopened by its path when it goes away. The timer paces the reopening while
// the port is closed, and the steps of a break while it is open.
#include "link/serial_port.h"
#include "link/transport.h"

#include <string.h>

static const double BREAK_SECONDS = 0.010, REST_SECONDS = 0.010, SHORTEST_WAIT = 0.001;
enum { UART_BUFFER = 32 }; // bytes that may be in the hardware when the kernel has none left

typedef enum { BREAK_DRAINING, BREAK_SETTLING, BREAK_HELD, BREAK_RESTING } BreakStep;

typedef struct {
    SerialPort port;
    BreakStep step;     // of the break at the front of the queue, if there is one
    Error last_failure; // so that each cause is said once
} Serial;

static bool serial_open(Link *link, Error *error) {
    Serial *serial = link->state;
    if (!serial_port_open(&serial->port, link->spec.path, link->spec.baud, error))
        return false;
    link_add_peer(link, 0, serial->port.descriptor);
    return true;
}

static void serial_close(Link *link) {
    Serial *serial = link->state;
    serial_port_close(&serial->port);
}

static size_t serial_bytes_in_kernel(const Link *link) {
    const Serial *serial = link->state;
    return serial_port_bytes_unsent(&serial->port);
}

static bool serial_is_real_port(const Link *link) {
    const Serial *serial = link->state;
    return serial->port.real;
}

static void reopen(Link *link) {
    Serial *serial = link->state;
    Error failure;
    if (serial_port_open(&serial->port, link->spec.path, link->spec.baud, &failure)) {
        link->counters.reopenings++;
        link_say(link, "reopened");
        link_add_peer(link, 0, serial->port.descriptor);
        return;
    }
    if (strcmp(failure.text, serial->last_failure.text) != 0)
        link_say(link, "%s", failure.text);
    serial->last_failure = failure;
    link->timer = link->now + LINK_RETRY_SECONDS;
}

static void wait_for_step(Link *link, BreakStep step, double seconds) {
    Serial *serial = link->state;
    serial->step = step;
    link->timer = link->now + fmax(seconds, SHORTEST_WAIT);
}

static void advance_break(Link *link) {
    Serial *serial = link->state;
    if (serial->step == BREAK_DRAINING) {
        size_t unsent = serial_port_bytes_unsent(&serial->port);
        wait_for_step(link, unsent ? BREAK_DRAINING : BREAK_SETTLING,
                      (double)(unsent ? unsent : UART_BUFFER) * link_seconds_per_byte(link));
    } else if (serial->step == BREAK_SETTLING) {
        serial_port_set_break(&serial->port, true);
        wait_for_step(link, BREAK_HELD, BREAK_SECONDS);
    } else if (serial->step == BREAK_HELD) {
        serial_port_set_break(&serial->port, false);
        wait_for_step(link, BREAK_RESTING, REST_SECONDS);
    } else {
        link_queue_consume(&link->peers[0].queue, 0);
        link_stream_flush(link, 0);
    }
}

static void serial_on_barrier(Link *link) {
    Serial *serial = link->state;
    serial->step = BREAK_DRAINING;
    link->timer = LINK_AT_ONCE;
}

static void serial_on_timer(Link *link) {
    if (link->peers[0].present)
        advance_break(link);
    else
        reopen(link);
}

static void serial_on_stream_end(Link *link, int peer, int cause) {
    Serial *serial = link->state;
    serial_port_close(&serial->port);
    serial->last_failure = (Error){0};
    link->timer = cause == LINK_END_REQUESTED ? LINK_AT_ONCE : link->now + LINK_RETRY_SECONDS;
    link_say(link, "disconnected (%s); reopening", link_stream_end_text(cause));
    link_remove_peer(link, peer);
}

const LinkTransport LINK_SERIAL_TRANSPORT = {
    .state_size = sizeof(Serial),
    .most_peers = 1,
    .can_reconnect = true,
    .open = serial_open,
    .close = serial_close,
    .on_timer = serial_on_timer,
    .on_stream_end = serial_on_stream_end,
    .on_barrier = serial_on_barrier,
    .bytes_in_kernel = serial_bytes_in_kernel,
    .is_real_port = serial_is_real_port,
};
