// One interface over serial ports, ptys, UDP and TCP, for a single-threaded loop that never waits:
//
//     struct pollfd polls[LINK_MOST_POLLS];
//     double wake_at = INFINITY;
//     size_t count = link_prepare(link, polls, &wake_at);
//     clock_poll_until(polls, count, wake_at);
//     link_service(link, polls, clock_now(), &handler);
//
// Times are seconds on the caller's clock. Once open, a link never fails: it says what happened to
// its Notifier, counts what it drops, and recovers by itself.
#ifndef GHOSTPOOL_LINK_LINK_H
#define GHOSTPOOL_LINK_LINK_H

#include "base/error.h"
#include "link/spec.h"

#include <poll.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LINK_MOST_PEERS = 8, // tcpin and udpin; the other kinds have only peer 0
    LINK_ALL_PEERS = -1,
    LINK_MOST_POLLS = LINK_MOST_PEERS + 1,
    LINK_LARGEST_MESSAGE = 65536, // bytes; also about what each peer's queue holds
};

typedef struct Link Link;

// Called only from link_service(). Either may be NULL. They may call anything on any link but
// link_service() and link_close().
typedef struct {
    // One whole datagram, which may be empty, or the next piece of a stream. The bytes last until
    // the call returns.
    void (*on_data)(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram);
    // A peer comes before its first data, and goes before its index is used again.
    void (*on_peer)(void *context, int peer, bool present);
    void *context;
} LinkHandler;

typedef enum {
    LINK_DROP_NO_PEER,    // nobody was there to write to
    LINK_DROP_QUEUE_FULL, // the peer reads too slowly
    LINK_DROP_TOO_LARGE,
    LINK_DROP_PEER_LOST, // it was still queued when the peer went
    LINK_DROP_REFUSED,   // the network turned a datagram down
    LINK_DROP_CAUSES,
} LinkDrop;

typedef struct {
    uint64_t bytes_in, bytes_out;
    uint64_t drops[LINK_DROP_CAUSES]; // messages, counted for each peer that missed one
    uint64_t reopenings;              // of a serial port or a tcpout connection
    uint64_t clients_turned_away;     // by a tcpin link that was full
    int peers;
} LinkCounters;

// The link is the caller's to close; it keeps a copy of the notifier, which may be NULL. This is
// the only call that may wait, to resolve a name. Gives NULL with ERROR_INPUT for a bad spec, or
// ERROR_LINK if it cannot be opened. A tcpout or udpout peer need not be up yet.
Link *link_open(const char *spec, const Notifier *notifier, Error *error);

// Discards what is still queued. Accepts NULL.
void link_close(Link *link);

// Fills up to LINK_MOST_POLLS entries and returns how many. Lowers `*wake_at` if the link must be
// serviced sooner. Call it after the turn's last write.
size_t link_prepare(Link *link, struct pollfd *polls, double *wake_at);

// Takes those entries back after poll(). With nothing ready or due, it makes no system call.
void link_service(Link *link, const struct pollfd *polls, double now, const LinkHandler *handler);

// Sends a message to a peer or LINK_ALL_PEERS, at once if it can. Each peer gets all of it, in
// order, or none of it. False if any peer missed it or there was none. An empty message is an
// empty datagram, and nothing on a stream.
bool link_write(Link *link, int peer, const void *bytes, size_t size);

// Bytes that have yet to leave for a peer, or the most for any of LINK_ALL_PEERS. On a real serial
// port this includes the kernel's, and costs a system call.
size_t link_bytes_waiting(const Link *link, int peer);

// 0 where there is no baud rate.
double link_seconds_per_byte(const Link *link);

// For a device gone silent: serial and tcpout close and open again, and tcpin hangs up on its
// clients. It happens in the next link_service(). The other kinds have no connection to renew.
void link_reconnect(Link *link);

// Queues a Ping device's auto-baud signal, in order with the writes around it: a 10 ms break, a
// 10 ms rest and ten 'U'. False if it was dropped, or the link is not serial.
bool link_send_break(Link *link);

const char *link_name(const Link *link); // the spec as it was written
LinkKind link_kind(const Link *link);
bool link_is_real_port(const Link *link); // an open serial port, and no pty
bool link_carries_datagrams(const Link *link);
bool link_has_peer(const Link *link, int peer);
const LinkCounters *link_counters(const Link *link);
const char *link_drop_name(LinkDrop cause); // such as "queue full"

#endif
