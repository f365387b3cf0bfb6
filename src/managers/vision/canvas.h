// A picture while it is being rendered, for the files of this folder.
#ifndef GHOSTPOOL_MANAGERS_VISION_CANVAS_H
#define GHOSTPOOL_MANAGERS_VISION_CANVAS_H

#include "managers/vision/shading.h"

// The lens is worked out only at the corners of cells, and rays between them are interpolated.
typedef struct {
    float ray[3]; // straight ahead where the lens has none
    bool has_ray;
    float pool; // the range; only worked out if it is needed
} Corner;

#define NO_SLOT UINT32_MAX

// Something that lies flat on a wall, to within this many metres, is not behind it.
#define FLUSH 1e-4

typedef struct {
    const Viewing *viewing;
    const Camera *camera;
    Lighting lighting;
    PoolSight sight;
    uint32_t buried_in; // the solid that the camera is inside, or ID_NOTHING
    size_t tiles_across, tiles_down, corners_across;
    Corner *corners;
    uint32_t *slots; // for each tile, its place in the picture's arrays, or NO_SLOT
    GhostPicture picture;
    uint32_t *ids;   // beside the picture's pixels
    uint16_t *looks; // the same; neighbours that differ in this have an edge between them
} Canvas;

// The one at the top left of a tile.
static inline const Corner *canvas_corner(const Canvas *canvas, size_t tile) {
    size_t row = tile / canvas->tiles_across, column = tile % canvas->tiles_across;
    return canvas->corners + (row * canvas->corners_across + column) * (TILE_SIDE / CELL_SIDE);
}

// Casts a ray through the middle of each pixel.
void tile_render(Canvas *canvas, size_t slot);

// Casts more at each edge. Its neighbours must have been rendered.
void tile_smooth(Canvas *canvas, size_t slot);

#endif
