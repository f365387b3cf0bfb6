// Lossless packing for pixels, at about the cost of copying them. proto/vision.proto has the form.
#ifndef GHOSTPOOL_BASE_PACKING_H
#define GHOSTPOOL_BASE_PACKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PACKED_RUN = 64 }; // every `count` is a multiple of this

typedef struct {
    uint8_t *bytes;
    size_t size;
} Packed;

// The most that `count` items of `size` bytes can take.
size_t packing_room(size_t count, size_t size);

// Items are of 2 or 4 bytes. Returns how much of `room` it used.
size_t packing_pack(const void *items, size_t count, size_t size, uint8_t *room);

// False unless it holds just that many items.
bool packing_unpack(Packed packed, size_t count, size_t size, void *items);

#endif
