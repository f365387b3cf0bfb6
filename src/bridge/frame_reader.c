#include "bridge/frame_reader.h"

#include "base/maths.h"

void frame_reader_start(FrameReader *reader, const Framing *framing, double seconds_per_byte,
                        TakePiece *take, void *context) {
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        framer_start(&reader->framers[peer], framing, seconds_per_byte, take, context);
}

void frame_reader_push(FrameReader *reader, int peer, const uint8_t *bytes, size_t size,
                       double now) {
    framer_push(&reader->framers[reader->peer = peer], bytes, size, now);
}

void frame_reader_flush(FrameReader *reader, int peer, double now) {
    framer_flush(&reader->framers[reader->peer = peer], now);
}

double frame_reader_expire(FrameReader *reader, double now) {
    double due = INFINITY;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        due = lesser(due, framer_expire(&reader->framers[reader->peer = peer], now));
    return due;
}

static void on_data(void *reader, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now) {
    (void)datagram;
    frame_reader_push(reader, peer, bytes, size, now);
}

static void on_peer(void *reader, int peer, bool present, double now) {
    (void)present;
    frame_reader_flush(reader, peer, now);
}

Listener frame_reader_listener(FrameReader *reader) {
    return (Listener){on_data, on_peer, reader};
}

uint64_t frame_reader_frames(const FrameReader *reader) {
    uint64_t count = 0;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        count += reader->framers[peer].frames;
    return count;
}

uint64_t frame_reader_time_outs(const FrameReader *reader) {
    uint64_t count = 0;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++)
        count += reader->framers[peer].time_outs;
    return count;
}
