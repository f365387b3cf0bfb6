// Four numbers that are worked on at once.
#ifndef GHOSTPOOL_MANAGERS_VISION_FLOAT4_H
#define GHOSTPOOL_MANAGERS_VISION_FLOAT4_H

#include "base/maths.h"

#include <stdint.h>

// A vector; or linear red, green and blue, where 1 is white; or one number of each of four rays.
typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Int4 __attribute__((vector_size(16))); // comparisons give -1 or 0

static inline Float4 float4_of(Vec3 v) {
    return (Float4){(float)v.x, (float)v.y, (float)v.z, 0};
}

static inline Float4 zero_unless(Int4 kept, Float4 value) {
    return (Float4)((Int4)value & kept);
}

static inline Float4 positive(Float4 value) {
    return zero_unless(value > 0, value);
}

static inline Float4 root_of(Float4 value) {
    return (Float4){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
}

static inline bool any_of(Int4 truths) {
    return truths[0] | truths[1] | truths[2] | truths[3];
}

#endif
