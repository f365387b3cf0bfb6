#include "firmware/frames.h"

#include "support/suite.h"

#include <stdlib.h>

Wire wire_from_hex(const char *hex) {
    Wire wire = {0};
    for (; *hex; hex += 2) {
        char digits[] = {hex[0], hex[1], 0};
        wire.bytes[wire.size++] = (uint8_t)strtoul(digits, NULL, 16);
    }
    return wire;
}

gpfw_frame frame_of(const Wire *wire) {
    static gpfw_deframer deframer;
    gpfw_frame frame = {0};
    bool ended_early = false;
    for (size_t i = 0; i + 1 < wire->size; i++)
        ended_early |= gpfw_deframe(&deframer, wire->bytes[i], &frame) != GPFW_INCOMPLETE;
    ck_assert(!ended_early);
    ck_assert_int_eq(gpfw_deframe(&deframer, wire->bytes[wire->size - 1], &frame), GPFW_OK);
    return frame;
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)(random_bits(random) % limit);
}

uint32_t random_range(Random *random, uint32_t farthest_mm) {
    uint32_t kind = random_below(random, 4);
    if (kind < 2)
        return kind == 0 ? GPFW_RANGE_INVALID : GPFW_RANGE_CLEAR;
    return 1 + random_below(random, farthest_mm);
}
