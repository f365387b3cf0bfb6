#include "bridge/taps/relay.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

static Piece *piece_at(Relay *relay, size_t number) {
    return &relay->pieces[number % MOST_PIECES];
}

void relay_free(Relay *relay) {
    for (size_t i = 0; i < MOST_PIECES; i++) {
        free(relay->pieces[i].bytes);
        free(relay->pieces[i].rewritten);
    }
}

bool relay_is_full(const Relay *relay) {
    return relay->next - relay->first == MOST_PIECES;
}

bool relay_is_crowded(const Relay *relay) {
    return relay->next - relay->first >= MOST_PIECES / 2;
}

static void rewrite_piece(Relay *relay, Piece *piece) {
    TextFrame frame;
    text_frame_set(&frame, piece->bytes, piece->size);
    piece->rewrite(relay->tap, &frame);
    if (frame.size == piece->size && memcmp(frame.bytes, piece->bytes, frame.size) == 0)
        return;
    piece->rewritten = memory_copy(frame.bytes, piece->size = frame.size);
    relay->changed++;
}

static void send_through(Relay *relay, size_t last) {
    uint8_t message[LINK_LARGEST_MESSAGE];
    size_t size = 0;
    for (; relay->first <= last; relay->first++) {
        Piece *piece = piece_at(relay, relay->first);
        if (size + piece->size > sizeof message) {
            relay->send(relay->tap, message, size);
            size = 0;
        }
        memcpy(message + size, piece->rewritten ? piece->rewritten : piece->bytes, piece->size);
        size += piece->size;
        free(piece->rewritten);
        piece->rewritten = NULL;
    }
    relay->send(relay->tap, message, size);
}

static void advance(Relay *relay) {
    for (; relay->settled < relay->next; relay->settled++) {
        Piece *piece = piece_at(relay, relay->settled);
        if (piece->waits)
            break;
        if (piece->rewrite)
            rewrite_piece(relay, piece);
        if (!piece->joins_next || relay_is_full(relay))
            send_through(relay, relay->settled);
    }
    if (relay->first == relay->next) // so that the usual few pieces stay in the cache
        relay->first = relay->settled = relay->next = 0;
}

const uint8_t *relay_add(Relay *relay, const uint8_t *bytes, size_t size, Rewrite *rewrite,
                         bool waits) {
    assert(!relay_is_full(relay) && size <= LARGEST_FRAME);
    Piece *piece = piece_at(relay, relay->next++);
    piece->bytes = memory_reserve(piece->bytes, &piece->capacity, size + 1, 1);
    memcpy(piece->bytes, bytes, size);
    piece->size = size;
    piece->rewrite = rewrite;
    piece->waits = waits;
    piece->joins_next = relay->in_datagram;
    advance(relay);
    return piece->bytes;
}

void relay_release(Relay *relay) {
    assert(relay->settled < relay->next);
    piece_at(relay, relay->settled)->waits = false;
    advance(relay);
}

void relay_begin_datagram(Relay *relay) {
    relay->in_datagram = true;
}

void relay_end_datagram(Relay *relay) {
    relay->in_datagram = false;
    if (relay->first == relay->next)
        return;
    piece_at(relay, relay->next - 1)->joins_next = false;
    if (relay->settled == relay->next)
        send_through(relay, relay->next - 1);
    advance(relay);
}
