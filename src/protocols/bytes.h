// Little-endian fields of a binary frame, at any alignment.
#ifndef GHOSTPOOL_PROTOCOLS_BYTES_H
#define GHOSTPOOL_PROTOCOLS_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint16_t get_u16(const uint8_t *at) {
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t get_u32(const uint8_t *at) {
    return get_u16(at) | (uint32_t)get_u16(at + 2) << 16;
}

static inline double get_f32(const uint8_t *at) {
    uint32_t bits = get_u32(at);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void put_u16(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static inline void put_u32(uint8_t *at, uint32_t value) {
    put_u16(at, value);
    put_u16(at + 2, value >> 16);
}

static inline void put_f32(uint8_t *at, double value) {
    float narrow = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    put_u32(at, bits);
}

#endif
