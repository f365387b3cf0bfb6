// Finds which of a crowd's bodies a packet of rays may meet. It works in floats and only rules out,
// with slack for what they lose, so no range depends on it or on its width.
#ifndef GHOSTPOOL_GEOMETRY_SIEVE_LANES_H
#define GHOSTPOOL_GEOMETRY_SIEVE_LANES_H

#include "base/lanes.h"
#include "geometry/box_tree.h"
#include "geometry/pencils.h"

// Upper nodes are tried a ray to a lane. Under them, the rays have parted, so each clump of
// 16 items is tried an item to a lane.
enum { FLOATS = 2 * LANES, RAY_FLOATS = LANES > 2 ? 8 : 4, RANKS = MOST_PENCILS / LANES };
enum { CLUMP = BOX_TREE_WIDTH * BOX_TREE_WIDTH, CLUMPS_LEVEL = 1 };

typedef float Floats __attribute__((vector_size(FLOATS * sizeof(float))));
typedef int FloatTruths __attribute__((vector_size(sizeof(Floats))));
typedef float RayFloats __attribute__((vector_size(RAY_FLOATS * sizeof(float))));
typedef int RayTruths __attribute__((vector_size(sizeof(RayFloats))));
typedef float Narrowed __attribute__((vector_size(LANES * sizeof(float))));

#if LANES > 2
#define rays_lesser _mm256_min_ps
#define rays_greater _mm256_max_ps
#define rays_bits(truths) ((unsigned)_mm256_movemask_ps((RayFloats)(truths)))
#elif defined X86
#define rays_lesser _mm_min_ps
#define rays_greater _mm_max_ps
#define rays_bits(truths) ((unsigned)_mm_movemask_ps((RayFloats)(truths)))
#else
IN_LINE RayFloats rays_lesser(RayFloats a, RayFloats b) {
    return (RayFloats)(((a < b) & (RayTruths)a) | (~(a < b) & (RayTruths)b));
}
#define rays_greater(a, b) (-rays_lesser(-(a), -(b)))
IN_LINE unsigned rays_bits(RayTruths truths) {
    return (unsigned)((truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4) | (truths[3] & 8));
}
#endif

#if LANES == 8
#define floats_at_most(a, b) ((unsigned)_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ))
#define JOIN(part)                                                                                 \
    _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(part(1), part(0))),                  \
                       _mm256_set_m128(part(3), part(2)), 1)
#else
#define floats_at_most(a, b) rays_bits((a) <= (b))
#if LANES == 4
#define JOIN(part) _mm256_set_m128(part(1), part(0))
#else
#define JOIN(part) part(0)
#endif
#endif

// A number for each ray.
typedef union {
    RayFloats whole[MOST_PENCILS / RAY_FLOATS];
    Narrowed of[RANKS];
    float each[MOST_PENCILS];
} Column;

// The rays count as starting from one eye, and everything as larger by `slack`.
typedef struct {
    const BoxTree *tree;
    float eye[3], slack;
    Column direction[3], slowness[3], far; // `far` is negative for a ray that is not there
} Sieve;

// A bit for each ray that may enter the child's box.
IN_LINE unsigned sieve_box(const Sieve *sieve, const BoxNode *node, int child) {
    unsigned bits = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < MOST_PENCILS / RAY_FLOATS; part++) {
        RayFloats near = {0}, far = sieve->far.whole[part];
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            RayFloats slowness = sieve->slowness[axis].whole[part];
            RayFloats low = (node->low[axis] - sieve->eye[axis] - sieve->slack)[child] * slowness;
            RayFloats high = (node->high[axis] - sieve->eye[axis] + sieve->slack)[child] * slowness;
            near = rays_greater(near, rays_lesser(low, high));
            far = rays_lesser(far, rays_greater(low, high));
        }
        bits |= rays_bits(near <= far) << (part * RAY_FLOATS);
    }
    return node->low[0][child] <= node->high[0][child] ? bits : 0;
}

// A bit for each of FLOATS items, from the place `first` in the tree's order, whose ball one of
// these rays may enter. A missing item's box is inside out, so its middle is NaN and meets none.
IN_LINE unsigned sieve_balls(const Sieve *sieve, size_t first, unsigned rays) {
    const BoxNode *leaves = sieve->tree->levels[0];
    size_t last = (sieve->tree->count - 1) / BOX_TREE_WIDTH, leaf = first / BOX_TREE_WIDTH;
    Floats to[3], reach = {0};
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
#define LOW(i) leaves[leaf + (i) < last ? leaf + (i) : last].low[axis]
#define HIGH(i) leaves[leaf + (i) < last ? leaf + (i) : last].high[axis]
        Floats low = JOIN(LOW), high = JOIN(HIGH);
#undef LOW
#undef HIGH
        to[axis] = (low + high) * 0.5F - sieve->eye[axis];
        reach = (high - low) * 0.5001F + sieve->slack;
    }
    Floats squared = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
    Floats tangent = squared * (1 - 2e-6F) - reach * reach; // its length, squared
    unsigned met = floats_at_most(tangent, (Floats){0});
    for (; rays; rays &= rays - 1) {
        int ray = __builtin_ctz(rays);
        Floats ahead = to[0] * sieve->direction[0].each[ray] +
                       to[1] * sieve->direction[1].each[ray] +
                       to[2] * sieve->direction[2].each[ray];
        met |= floats_at_most(tangent, ahead * (Floats)((FloatTruths)ahead & INT32_MAX)) &
               floats_at_most(ahead, reach + sieve->far.each[ray]);
    }
    size_t left = sieve->tree->count - first;
    return left < FLOATS ? met & ((1U << left) - 1) : met;
}

#endif
