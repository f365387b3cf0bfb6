#include "base/packing.h"

#include <string.h>

enum { WORD = sizeof(uint64_t), WORDS_IN_RUN = PACKED_RUN / WORD, HEAD = 2, LARGEST_ITEM = 4 };
static const uint64_t LOWEST_BITS = 0x0101010101010101;

// One byte of each item of a run.
typedef union {
    uint8_t bytes[PACKED_RUN];
    uint64_t words[WORDS_IN_RUN];
} Block;

size_t packing_room(size_t count, size_t size) {
    return count / PACKED_RUN * size * (HEAD + PACKED_RUN) + PACKED_RUN;
}

static inline void trade_bits(uint64_t *a, uint64_t *b, unsigned shift, uint64_t mask) {
    uint64_t differ = (*a >> shift ^ *b) & mask;
    *a ^= differ << shift;
    *b ^= differ;
}

// In each column of bytes, bit j of word i changes places with bit i of word j.
static inline void transpose(uint64_t words[WORDS_IN_RUN]) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        trade_bits(&words[i], &words[i + 4], 4, 0x0f * LOWEST_BITS);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        trade_bits(&words[i + (i & 2)], &words[i + (i & 2) + 2], 2, 0x33 * LOWEST_BITS);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        trade_bits(&words[2 * i], &words[2 * i + 1], 1, 0x55 * LOWEST_BITS);
}

// Each size has a loop of its own, which the compiler vectorizes.
static void split(const uint8_t *restrict items, size_t size, Block *restrict blocks) {
    for (size_t i = 0; size == 2 && i < PACKED_RUN; i++) {
        blocks[0].bytes[i] = items[2 * i];
        blocks[1].bytes[i] = items[2 * i + 1];
    }
    for (size_t i = 0; size == 4 && i < PACKED_RUN; i++) {
        blocks[0].bytes[i] = items[4 * i];
        blocks[1].bytes[i] = items[4 * i + 1];
        blocks[2].bytes[i] = items[4 * i + 2];
        blocks[3].bytes[i] = items[4 * i + 3];
    }
}

static void join(const Block *restrict blocks, size_t size, uint8_t *restrict items) {
    for (size_t i = 0; size == 2 && i < PACKED_RUN; i++) {
        items[2 * i] = blocks[0].bytes[i];
        items[2 * i + 1] = blocks[1].bytes[i];
    }
    for (size_t i = 0; size == 4 && i < PACKED_RUN; i++) {
        items[4 * i] = blocks[0].bytes[i];
        items[4 * i + 1] = blocks[1].bytes[i];
        items[4 * i + 2] = blocks[2].bytes[i];
        items[4 * i + 3] = blocks[3].bytes[i];
    }
}

// Writes a whole block at `body`, and returns how much of it matters.
static size_t pack_block(Block *block, uint8_t head[HEAD], uint8_t *body) {
    uint8_t least = UINT8_MAX, most = 0, bits = 0;
    for (size_t i = 0; i < PACKED_RUN; i++) {
        least = block->bytes[i] < least ? block->bytes[i] : least;
        most = block->bytes[i] > most ? block->bytes[i] : most;
    }
    while ((most - least) >> bits)
        bits++;
    head[0] = least;
    head[1] = bits;
    if (bits == 0)
        return 0;
    for (size_t i = 0; i < PACKED_RUN; i++)
        block->bytes[i] -= least;
    transpose(block->words);
    memcpy(body, block, PACKED_RUN);
    return (size_t)WORD * bits;
}

size_t packing_pack(const void *items, size_t count, size_t size, uint8_t *room) {
    uint8_t *head = room, *body = room + count / PACKED_RUN * size * HEAD;
    for (size_t first = 0; first < count; first += PACKED_RUN) {
        Block blocks[LARGEST_ITEM] = {0};
        split((const uint8_t *)items + first * size, size, blocks);
        for (size_t i = 0; i < size; i++, head += HEAD)
            body += pack_block(&blocks[i], head, body);
    }
    return (size_t)(body - room);
}

static void unpack_block(const uint8_t head[HEAD], const uint8_t *body, Block *block) {
    uint8_t least = head[0];
    for (size_t i = 0; i < head[1]; i++)
        memcpy(&block->words[i], body + WORD * i, WORD);
    if (head[1] > 0)
        transpose(block->words);
    for (size_t i = 0; i < PACKED_RUN; i++)
        block->bytes[i] += least;
}

bool packing_unpack(Packed packed, size_t count, size_t size, void *items) {
    size_t head = 0, body = count / PACKED_RUN * size * HEAD;
    if (packed.size < body)
        return false;
    for (size_t first = 0; first < count; first += PACKED_RUN) {
        Block blocks[LARGEST_ITEM] = {0};
        for (size_t i = 0; i < size; i++, head += HEAD) {
            size_t length = (size_t)WORD * packed.bytes[head + 1];
            if (length > PACKED_RUN || length > packed.size - body)
                return false;
            unpack_block(packed.bytes + head, packed.bytes + body, &blocks[i]);
            body += length;
        }
        join(blocks, size, (uint8_t *)items + first * size);
    }
    return body == packed.size;
}
