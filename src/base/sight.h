// What is asked of a ghost's camera, and what it sees. A depth is in metres along the optical axis.
#ifndef GHOSTPOOL_BASE_SIGHT_H
#define GHOSTPOOL_BASE_SIGHT_H

#include "base/packing.h"
#include "base/robot_spec.h"

#include <stdint.h>

enum {
    TILE_SIDE = 16,
    TILE_PIXELS = TILE_SIDE * TILE_SIDE,
    CELL_SIDE = 8,
    LONGEST_FRAME_SIDE = 8192,
    MOST_FRAME_PIXELS = 4096 * 3072,
    MOST_SEEN_THINGS = 1024,
};

static inline bool frame_size_is_sane(size_t width, size_t height) {
    return width > 0 && height > 0 && width <= LONGEST_FRAME_SIDE && height <= LONGEST_FRAME_SIDE &&
           width * height <= MOST_FRAME_PIXELS;
}

// How many tiles, and how many cells, lie along a side of so many pixels. Cells fill whole tiles.
static inline size_t tiles_along(size_t pixels) {
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

static inline size_t cells_along(size_t pixels) {
    return tiles_along(pixels) * (TILE_SIDE / CELL_SIDE);
}

typedef struct {
    Pose pose;        // the body's, at the exposure
    double pan, tilt; // radians to the right and up; NaN for the scene's
    size_t width, height;
    bool rescale; // a size that is not the camera's is its whole view, scaled
    FusionMode fusion;
    bool has_water;
    uint8_t water[3]; // the real picture's water colour
    bool wants_depth, wants_pool, wants_things;
    bool takes_packed;
} Shot;

typedef struct {
    uint32_t id;
    char name[NAME_SIZE];
} SeenThing;

// Only the tiles that show something. Each array has TILE_PIXELS for each of them, in rows.
typedef struct {
    size_t width, height;
    size_t tile_count;
    uint32_t *tiles;       // rising; they are counted in rows from the top left
    uint8_t (*colours)[4]; // sRGB, and how much of the pixel is covered: 0 is nothing at all
    float *depths;         // NULL unless wanted
    uint16_t *marks;       // NULL unless wanted; 0, or one more than an index into `things`
    size_t thing_count;
    SeenThing *things;
    // The depth of the robot's pool at each cell's corners, in rows: INFINITY where there is none,
    // and NaN where the lens has no ray. NULL unless wanted.
    float *pool;
    uint8_t (*water)[3]; // the colour of open water in each cell; NULL in `min` fusion
    // For the network. Each is empty, or takes the place of its array, which is then NULL.
    Packed packed_colours, packed_depths, packed_marks;
} GhostPicture;

#endif
