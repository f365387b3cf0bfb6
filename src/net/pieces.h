// A message that may be too large for one frame, cut up and put together again.
#ifndef GHOSTPOOL_NET_PIECES_H
#define GHOSTPOOL_NET_PIECES_H

#include "ghostpool.pb-c.h"

#include <stdbool.h>

enum {
    PIECE_SIZE = 60 << 10,
    LARGEST_WHOLE = (64 << 20) - 1024, // with encryption, still a frame that a channel takes
};

// The piece that starts at `offset`. It borrows the bytes.
Gpool__Piece piece_at(const uint8_t *bytes, size_t size, size_t offset);

// A zeroed one is empty.
typedef struct {
    uint8_t *bytes;
    size_t size, filled;
} Assembly;

// Gives the whole message once this piece ends it, or else NULL. That lasts until the next call,
// and may be the piece's own data. A message that misses a piece is dropped. `piece` may be NULL.
const uint8_t *assembly_add(Assembly *assembly, const Gpool__Piece *piece);
void assembly_clear(Assembly *assembly);

#endif
