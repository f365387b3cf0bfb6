// How linked worlds number each other and their robots: see border.proto.
#ifndef GHOSTPOOL_NET_REGION_KEYS_H
#define GHOSTPOOL_NET_REGION_KEYS_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_PROVINCES = 16, KEY_HOME_SHIFT = 24 };

static inline uint32_t key_make(size_t home, size_t member) {
    return (uint32_t)(home << KEY_HOME_SHIFT | member);
}

static inline uint32_t key_home(uint32_t key) {
    return key >> KEY_HOME_SHIFT;
}

static inline uint32_t key_member(uint32_t key) {
    return key & ((1U << KEY_HOME_SHIFT) - 1);
}

#endif
