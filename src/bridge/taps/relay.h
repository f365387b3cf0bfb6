// One direction of a tap. Pieces leave in the order that they came, each as soon as those before it
// have. One may wait to be released, and may be rewritten when its turn comes.
#ifndef GHOSTPOOL_BRIDGE_TAPS_RELAY_H
#define GHOSTPOOL_BRIDGE_TAPS_RELAY_H

#include "link/link.h"
#include "protocols/sentence.h"

enum { MOST_PIECES = 2048 };

struct Tap;
// It may change the frame's bytes and size. Binary frames come in a TextFrame too.
typedef void Rewrite(struct Tap *tap, TextFrame *frame);

typedef struct {
    uint8_t *bytes, *rewritten; // `rewritten` is NULL if it is unchanged
    size_t size, capacity;
    Rewrite *rewrite;
    bool waits, joins_next;
} Piece;

// Start it with only the first two set.
typedef struct {
    void (*send)(struct Tap *tap, const uint8_t *bytes, size_t size);
    struct Tap *tap;
    uint64_t changed;            // frames
    size_t first, settled, next; // counts of pieces; those before `settled` are ready to go
    bool in_datagram;
    Piece pieces[MOST_PIECES];
} Relay;

void relay_free(Relay *relay);

// It must not be full. `rewrite` may be NULL. Returns the relay's copy of the bytes as they came,
// which lasts until a piece is added after this one has left.
const uint8_t *relay_add(Relay *relay, const uint8_t *bytes, size_t size, Rewrite *rewrite,
                         bool waits);
bool relay_is_full(const Relay *relay);
// Half full: time to stop reading, while there is still room for what was read.
bool relay_is_crowded(const Relay *relay);

// The oldest piece that waits need wait no longer.
void relay_release(Relay *relay);

// Pieces that are added between these leave in one message.
void relay_begin_datagram(Relay *relay);
void relay_end_datagram(Relay *relay);

#endif
