// maths.h for LANES things at once, in *_lanes.c files only (see width.h). Each function does the
// same operations in the same order as its plain namesake, so each lane gets the same bits.
#ifndef GHOSTPOOL_BASE_LANES_H
#define GHOSTPOOL_BASE_LANES_H

#include "base/maths.h"

#include <stdint.h>

#ifndef LANES
#define LANES 2
#endif

#if LANES == 8
#include <immintrin.h>
#define AT_THIS_WIDTH(name) name##_8
#define X86(operation) _mm512_##operation##_pd
#elif LANES == 4
#include <immintrin.h>
#define AT_THIS_WIDTH(name) name##_4
#define X86(operation) _mm256_##operation##_pd
#else
#define AT_THIS_WIDTH(name) name##_2
#ifdef __x86_64__
#include <emmintrin.h>
#define X86(operation) _mm_##operation##_pd
#endif
#endif

// For every function that takes or gives vectors. After a real call of one, GCC leaves the upper
// halves of the registers dirty, and all plain code then runs at a third of its speed.
#define IN_LINE static inline __attribute__((always_inline))
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define EACH_LANE(lane) _Pragma("GCC unroll 8") for (int lane = 0; (lane) < LANES; (lane)++)

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t Truths __attribute__((vector_size(sizeof(Lanes)))); // each all ones or all zeros

typedef struct {
    Lanes x, y, z;
} Vecs;

typedef struct {
    Lanes w, x, y, z;
} Quats;

IN_LINE Lanes lanes_of(double value) {
    return value - (Lanes){0}; // adding would lose the sign of a zero
}

IN_LINE Lanes lanes_choose(Truths first, Lanes a, Lanes b) {
#if LANES == 2 && defined X86 // or GCC, lacking SSE4, would choose lane by lane
    return _mm_or_pd(_mm_and_pd((Lanes)first, a), _mm_andnot_pd((Lanes)first, b));
#else
    return (Lanes)((first & (Truths)a) | (~first & (Truths)b));
#endif
}

// A bit for each lane.
IN_LINE unsigned lanes_bits(Truths truths) {
#if LANES == 8
    return _mm512_movepi64_mask((__m512i)truths);
#elif defined X86
    return (unsigned)X86(movemask)((Lanes)truths);
#else
    return (unsigned)((truths[0] & 1) | (truths[1] & 2));
#endif
}

#ifdef X86
#define lanes_lesser X86(min)
#define lanes_greater X86(max)
#define lanes_sqrt X86(sqrt)
#else
#define lanes_lesser(a, b) lanes_choose((a) < (b), a, b)
#define lanes_greater(a, b) lanes_choose((a) > (b), a, b)
IN_LINE Lanes lanes_sqrt(Lanes a) {
    return (Lanes){sqrt(a[0]), sqrt(a[1])};
}
#endif

IN_LINE Lanes lanes_clamp(Lanes value, double low, double high) {
    return lanes_lesser(lanes_greater(value, lanes_of(low)), lanes_of(high));
}

IN_LINE Lanes lanes_abs(Lanes a) {
    return (Lanes)((Truths)a & INT64_MAX);
}

IN_LINE Lanes lanes_copysign(Lanes size, Lanes sign) {
    return (Lanes)(((Truths)size & INT64_MAX) | ((Truths)sign & INT64_MIN));
}

// The number that lies `offset` bytes into each of LANES structs.
IN_LINE Lanes lanes_gather(const void *const *rows, size_t offset) {
#define ROW(lane) (*(const double *)((const char *)rows[lane] + offset))
#if LANES == 8
    return (Lanes){ROW(0), ROW(1), ROW(2), ROW(3), ROW(4), ROW(5), ROW(6), ROW(7)};
#elif LANES == 4
    return (Lanes){ROW(0), ROW(1), ROW(2), ROW(3)};
#else
    return (Lanes){ROW(0), ROW(1)};
#endif
#undef ROW
}

IN_LINE Vecs vecs_gather(const void *const *rows, size_t offset) {
    return (Vecs){lanes_gather(rows, offset + offsetof(Vec3, x)),
                  lanes_gather(rows, offset + offsetof(Vec3, y)),
                  lanes_gather(rows, offset + offsetof(Vec3, z))};
}

IN_LINE Quats quats_gather(const void *const *rows, size_t offset) {
    Vecs axis = vecs_gather(rows, offset + offsetof(Quat, x));
    return (Quats){lanes_gather(rows, offset), axis.x, axis.y, axis.z};
}

IN_LINE Vecs vecs_of(Vec3 v) {
    return (Vecs){lanes_of(v.x), lanes_of(v.y), lanes_of(v.z)};
}

IN_LINE Quats quats_of(Quat q) {
    return (Quats){lanes_of(q.w), lanes_of(q.x), lanes_of(q.y), lanes_of(q.z)};
}

IN_LINE Vec3 vecs_lane(const Vecs *v, int lane) {
    return (Vec3){v->x[lane], v->y[lane], v->z[lane]};
}

IN_LINE Quat quats_lane(const Quats *q, int lane) {
    return (Quat){q->w[lane], q->x[lane], q->y[lane], q->z[lane]};
}

IN_LINE Vecs vecs_add(Vecs a, Vecs b) {
    return (Vecs){a.x + b.x, a.y + b.y, a.z + b.z};
}

IN_LINE Vecs vecs_sub(Vecs a, Vecs b) {
    return (Vecs){a.x - b.x, a.y - b.y, a.z - b.z};
}

IN_LINE Vecs vecs_scale(Vecs v, Lanes factor) {
    return (Vecs){v.x * factor, v.y * factor, v.z * factor};
}

IN_LINE Vecs vecs_along(Vecs from, Vecs step, Lanes factor) {
    return vecs_add(from, vecs_scale(step, factor));
}

IN_LINE Lanes vecs_dot(Vecs a, Vecs b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

IN_LINE Vecs vecs_cross(Vecs a, Vecs b) {
    return (Vecs){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

IN_LINE Quats quats_inverse(Quats q) {
    return (Quats){q.w, -q.x, -q.y, -q.z};
}

IN_LINE Vecs quats_rotate(Quats q, Vecs v) {
    Vecs axis = {q.x, q.y, q.z};
    Vecs twice = vecs_scale(vecs_cross(axis, v), lanes_of(2));
    return vecs_add(vecs_along(v, twice, q.w), vecs_cross(axis, twice));
}

IN_LINE Quats quats_multiply(Quats a, Quats b) {
    return (Quats){a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                   a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                   a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

#endif
