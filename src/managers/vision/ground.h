// The patterns of the seabed, ice, the surface and a pool's tiles, by which motion over them shows.
#ifndef GHOSTPOOL_MANAGERS_VISION_GROUND_H
#define GHOSTPOOL_MANAGERS_VISION_GROUND_H

#include "geometry/space.h"
#include "managers/vision/float4.h"

enum { OCTAVES = 3 };

// Where an eye is in each pattern, so that floats keep their digits far from the world's origin.
typedef struct {
    uint32_t squares[OCTAVES][2];
    float in_square[OCTAVES][2], in_tile[3], depth;
} Ground;

Ground ground_below(Vec3 eye);

static inline Int4 is_ground(Int4 ids) {
    return (ids == (int32_t)ID_SEABED) | (ids == (int32_t)ID_POOL) | (ids == (int32_t)ID_ICE);
}

// How bright four points are; 1 for what is not ground. `offset` is from the eye, along the world's
// axes, and `footprint` is a pixel's width there.
Float4 ground_pattern(const Ground *ground, Int4 ids, const Float4 offset[3], Float4 footprint);

#endif
