#include "managers/vision/ground.h"

typedef uint32_t Bits4 __attribute__((vector_size(16)));

static const float FREQUENCIES[OCTAVES] = {0.9F, 3.6F, 28.8F}; // squares in a metre
static const float SURFACE_GLARE = 4;
static const float POOL_TILE_SIDE = 0.25F; // metres

Ground ground_below(Vec3 eye) {
    const double places[] = {eye.x, eye.y, eye.z};
    Ground ground = {.depth = (float)eye.z};
    for (size_t octave = 0; octave < OCTAVES; octave++)
        for (size_t i = 0; i < 2; i++) {
            double place = places[i] * FREQUENCIES[octave];
            ground.squares[octave][i] = (uint32_t)((int64_t)floor(place) + (1 << 30));
            ground.in_square[octave][i] = (float)(place - floor(place));
        }
    for (size_t i = 0; i < 3; i++)
        ground.in_tile[i] = (float)remainder(places[i] - POOL_TILE_SIDE / 3, POOL_TILE_SIDE);
    return ground;
}

// Leaves the fraction in `value`.
static inline Int4 take_whole(Float4 *value) {
    Int4 whole = __builtin_convertvector(*value, Int4);
    whole += __builtin_convertvector(whole, Float4) > *value;
    *value -= __builtin_convertvector(whole, Float4);
    return whole;
}

static inline Float4 corner(Bits4 mixed) {
    return __builtin_convertvector((Int4)((mixed ^ mixed >> 15) * 0x2c1b3c6dU >> 24), Float4);
}

// Smooth, from -0.5 to 0.5, and changing over about one square.
static inline Float4 noise(const Ground *ground, size_t octave, const Float4 offset[3]) {
    const uint32_t along_x = 0x9e3779b1U, along_y = 0x85ebca77U;
    Float4 across = ground->in_square[octave][0] + offset[0] * FREQUENCIES[octave];
    Float4 down = ground->in_square[octave][1] + offset[1] * FREQUENCIES[octave];
    Bits4 column = ((Bits4)take_whole(&across) + ground->squares[octave][0]) * along_x;
    Bits4 row = ((Bits4)take_whole(&down) + ground->squares[octave][1]) * along_y;
    across *= across * (3 - 2 * across);
    down *= down * (3 - 2 * down);
    Float4 upper = corner(column ^ row), lower = corner(column ^ (row + along_y));
    upper += (corner((column + along_x) ^ row) - upper) * across;
    lower += (corner((column + along_x) ^ (row + along_y)) - lower) * across;
    return (upper + (lower - upper) * down) * (1.0F / 255) - 0.5F;
}

// Each scale fades before it would shimmer.
static Float4 mottle(const Ground *ground, const Float4 offset[3], Float4 footprint) {
    Float4 brightness = {1, 1, 1, 1};
    for (size_t octave = 0; octave < OCTAVES; octave++) {
        Float4 strength = positive(1 - footprint * FREQUENCIES[octave]);
        if (any_of(strength > 0))
            brightness += 0.4F * strength * noise(ground, octave, offset);
    }
    return brightness;
}

static Float4 grout(const Ground *ground, const Float4 offset[3], Float4 footprint) {
    Float4 brightness = {1, 1, 1, 1}, sharpness = 1 / (0.006F + footprint);
    for (size_t i = 0; i < 3; i++) {
        Float4 place = (ground->in_tile[i] + offset[i]) / POOL_TILE_SIDE + 0.5F;
        take_whole(&place);
        Float4 gap = (positive(place - 0.5F) + positive(0.5F - place)) * POOL_TILE_SIDE;
        brightness -= 0.003F * sharpness * positive(1 - gap * sharpness);
    }
    return brightness;
}

Float4 ground_pattern(const Ground *ground, Int4 ids, const Float4 offset[3], Float4 footprint) {
    Int4 bed = ids == (int32_t)ID_SEABED, pool = ids == (int32_t)ID_POOL;
    // These face down, but let the light in.
    Int4 roof = (ids == (int32_t)ID_ICE) | (pool & (ground->depth + offset[2] < 1e-3F));
    Float4 brightness = zero_unless(~is_ground(ids), (Float4){1, 1, 1, 1});
    if (any_of(bed | roof)) {
        Float4 mottled = mottle(ground, offset, footprint);
        brightness += zero_unless(bed, mottled) + zero_unless(roof, SURFACE_GLARE * mottled);
    }
    if (any_of(pool & ~roof))
        brightness += zero_unless(pool & ~roof, grout(ground, offset, footprint));
    return brightness;
}
