// Helpers for tests that handle frames.
#ifndef GHOSTPOOL_TESTS_FIRMWARE_FRAMES_H
#define GHOSTPOOL_TESTS_FIRMWARE_FRAMES_H

#include "base/random.h"
#include "gpfw_wire.h"

typedef struct {
    uint8_t bytes[GPFW_MAX_WIRE_BYTES];
    size_t size;
} Wire;

Wire wire_from_hex(const char *hex);

// Asserts that `wire` is one intact frame. The body lasts until the next call.
gpfw_frame frame_of(const Wire *wire);

uint32_t random_below(Random *random, uint32_t limit);
// Invalid, clear, or a hit of at most `farthest_mm`.
uint32_t random_range(Random *random, uint32_t farthest_mm);

#endif
