// What link.c and the six transports share. Private to this folder.
//
// Descriptors are closed and peers come and go only in link_service(), so the entries that
// link_prepare() gave out stay true whatever the caller does in between.
#ifndef GHOSTPOOL_LINK_TRANSPORT_H
#define GHOSTPOOL_LINK_TRANSPORT_H

#include "link/link.h"
#include "link/queue.h"

#include <math.h>

#define LINK_AT_ONCE (-INFINITY)
#define LINK_RETRY_SECONDS 0.25

// Why a stream ended, besides the values of errno.
enum { LINK_END_CLOSED = -1, LINK_END_REQUESTED = -2 };

typedef struct {
    bool present;
    bool announced;   // the handler knows of it
    bool input_ended; // it will send no more, but may still read
    int end;          // not 0 once the stream is over, until on_stream_end() is told
    int descriptor;   // of a stream; the transport owns it
    LinkQueue queue;
} LinkPeer;

// Only open() and close() are required.
typedef struct {
    size_t state_size;
    int most_peers;
    bool is_socket;
    bool can_reconnect;
    bool (*open)(Link *link, Error *error);
    void (*close)(Link *link); // also after open() failed
    void (*on_watched)(Link *link, short events);
    void (*on_timer)(Link *link);
    void (*on_stream_end)(Link *link, int peer, int cause);
    void (*on_barrier)(Link *link); // writes have drained up to a barrier
    size_t (*bytes_in_kernel)(const Link *link);
    bool (*is_real_port)(const Link *link);
    // Datagram transports have this, and no streams. Returns 0 or an errno.
    int (*send_datagram)(Link *link, int peer, const void *bytes, size_t size);
} LinkTransport;

struct Link {
    const LinkTransport *transport;
    void *state; // the transport's, zeroed at first
    char *name;
    LinkSpec spec;
    Notifier notifier;
    LinkCounters counters;
    LinkPeer *peers;

    // Set by the transport: one descriptor besides its streams, or -1, and when on_timer() is due.
    int watched;
    short watched_events;
    double timer;

    // Valid during link_service().
    double now;
    const LinkHandler *handler;

    int polled_peers[LINK_MOST_PEERS];
    size_t polled_peer_count;
    bool polled_watched;
    double chatter_until;
    uint8_t input[LINK_LARGEST_MESSAGE];
};

extern const LinkTransport LINK_SERIAL_TRANSPORT, LINK_PTY_TRANSPORT, LINK_UDPIN_TRANSPORT,
    LINK_UDPOUT_TRANSPORT, LINK_TCPIN_TRANSPORT, LINK_TCPOUT_TRANSPORT;

// `descriptor` is -1 for a peer that is not a stream.
void link_add_peer(Link *link, int peer, int descriptor);
void link_remove_peer(Link *link, int peer);
int link_unused_peer(const Link *link); // -1 if there is none

// Hands the first `size` bytes of link->input to the handler.
void link_deliver(Link *link, int peer, size_t size);

// Tells the person of a change, after the link's name.
void link_say(const Link *link, const char *format, ...) PRINTF_LIKE(2, 3);

// The same for a client's coming or going, but rationed: some connect anew for every message.
void link_say_of_client(Link *link, const char *client, const char *change);

// In stream.c.
bool link_stream_write(Link *link, int peer, const uint8_t *bytes, size_t size);
void link_stream_flush(Link *link, int peer);
void link_stream_read(Link *link, int peer, short events);
const char *link_stream_end_text(int cause);

#endif
