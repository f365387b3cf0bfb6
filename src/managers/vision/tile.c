#include "managers/vision/canvas.h"

#include <stdlib.h>
#include <string.h>

enum { PATCH_SIDE = 4, SAMPLES = 4, TONE_STEP = 20 };

// A grid that is turned, so that no two samples share a row or a column.
static const float SAMPLE_PLACES[SAMPLES][2] = {
    {0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}};

typedef struct {
    size_t count;
    float directions[RAYS_IN_BUNDLE][3], limits[RAYS_IN_BUNDLE];
    float pool_near[RAYS_IN_BUNDLE]; // the pool is no nearer than this
    uint8_t pixels[RAYS_IN_BUNDLE];  // within the tile
    RayHit hits[RAYS_IN_BUNDLE];
    uint8_t colours[RAYS_IN_BUNDLE][4], tones[RAYS_IN_BUNDLE];
} Rays;

typedef struct {
    Float4 first, across, down, twist; // the ray at its top left, and its changes with a pixel
    float limit, pool_near;
} Cell;

static Float4 ray_of(const Corner *corner) {
    return (Float4){corner->ray[0], corner->ray[1], corner->ray[2], 0};
}

static Cell cell_at(const Canvas *canvas, const Corner *first) {
    const Corner *corners[] = {first, first + 1, first + canvas->corners_across,
                               first + canvas->corners_across + 1};
    Float4 a = ray_of(corners[0]), b = ray_of(corners[1]), c = ray_of(corners[2]);
    Cell cell = {a,
                 (b - a) / CELL_SIDE,
                 (c - a) / CELL_SIDE,
                 (ray_of(corners[3]) - c - b + a) / (CELL_SIDE * CELL_SIDE),
                 INFINITY,
                 INFINITY};
    for (size_t i = 0; i < 4; i++) {
        cell.limit = corners[i]->has_ray ? cell.limit : 0;
        cell.pool_near = corners[i]->pool < cell.pool_near ? corners[i]->pool : cell.pool_near;
    }
    // A mesh pool may have a ladder or a post between the corners.
    cell.pool_near *= canvas->viewing->outlook->pool->spec.shape == POOL_MESH ? 0 : 0.97F;
    return cell;
}

typedef struct {
    Cell cells[TILE_SIDE / CELL_SIDE][TILE_SIDE / CELL_SIDE];
    size_t width, height; // of its part inside the picture
} Tile;

static Tile tile_at(const Canvas *canvas, size_t index) {
    size_t width = canvas->picture.width - index % canvas->tiles_across * TILE_SIDE;
    size_t height = canvas->picture.height - index / canvas->tiles_across * TILE_SIDE;
    Tile tile = {.width = width < TILE_SIDE ? width : TILE_SIDE,
                 .height = height < TILE_SIDE ? height : TILE_SIDE};
    const Corner *first = canvas_corner(canvas, index);
    for (size_t row = 0; row < TILE_SIDE / CELL_SIDE; row++)
        for (size_t column = 0; column < TILE_SIDE / CELL_SIDE; column++)
            tile.cells[row][column] =
                cell_at(canvas, first + row * canvas->corners_across + column);
    return tile;
}

// Four rays of one cell, at these places in it. They are not yet of the caller's pixels.
static inline void add_rays(Rays *rays, const Cell *cell, Float4 x, Float4 y) {
    Float4 parts[3], square = {0};
    for (int i = 0; i < 3; i++) {
        parts[i] = cell->first[i] + cell->down[i] * y + (cell->across[i] + cell->twist[i] * y) * x;
        square += parts[i] * parts[i];
    }
    Float4 scale = 1 / root_of(square);
    size_t first = rays->count;
    for (int i = 0; i < 3; i++) {
        Float4 part = parts[i] * scale;
        rays->directions[first][i] = part[0];
        rays->directions[first + 1][i] = part[1];
        rays->directions[first + 2][i] = part[2];
        rays->directions[first + 3][i] = part[3];
    }
    for (size_t i = 0; i < 4; i++) {
        rays->limits[first + i] = cell->limit;
        rays->pool_near[first + i] = cell->pool_near;
    }
    rays->count += 4;
}

// In `min` fusion the pool hides what is behind it, and in `virtual` it also shows.
static void meet_pool(const Canvas *canvas, Rays *rays) {
    bool shows = canvas->viewing->shot.fusion == FUSION_VIRTUAL;
    Quat attitude = canvas->lighting.eye.attitude;
    for (size_t i = 0; i < rays->count; i++) {
        RayHit *hit = &rays->hits[i];
        if (hit->range < rays->pool_near[i] || rays->limits[i] == 0 || (!shows && !hit->id))
            continue;
        const float *own = rays->directions[i];
        Vec3 normal = {0};
        double range = pool_exit(&canvas->sight,
                                 quat_rotate(attitude, (Vec3){own[0], own[1], own[2]}), &normal);
        if (hit->range <= range + FLUSH)
            continue;
        normal = quat_rotate(quat_inverse(attitude), vec_scale(normal, -1));
        *hit = shows && range < canvas->camera->max
                   ? (RayHit){.range = (float)range,
                              .id = ID_POOL,
                              .normal = {(float)normal.x, (float)normal.y, (float)normal.z}}
                   : (RayHit){.range = INFINITY};
    }
}

static void cast(const Canvas *canvas, Rays *rays) {
    if (canvas->buried_in) { // too close is never clear, and it is dark in there
        for (size_t i = 0; i < rays->count; i++) {
            rays->hits[i] = (RayHit){.id = canvas->buried_in};
            memcpy(rays->colours[i], (uint8_t[]){0, 0, 0, 255}, 4);
            rays->tones[i] = 0;
        }
        return;
    }
    raycast(&canvas->viewing->outlook->surroundings,
            &(RayBatch){canvas->lighting.eye, rays->directions[0], rays->count, canvas->camera->max,
                        rays->limits},
            rays->hits);
    if (canvas->viewing->shot.fusion != FUSION_OPEN)
        meet_pool(canvas, rays);
    shade(&canvas->lighting, rays->directions[0], rays->hits, rays->count, rays->colours,
          rays->tones);
}

static inline float depth_of(const Rays *rays, size_t ray, float least) {
    float depth = rays->hits[ray].range * rays->directions[ray][0];
    return depth > least ? depth : least;
}

// Square patches keep the rays of each packet together.
static void aim_at_middles(const Tile *tile, Rays *rays) {
    rays->count = 0;
    for (size_t top = 0; top < tile->height; top += PATCH_SIDE)
        for (size_t left = 0; left < tile->width; left += PATCH_SIDE)
            for (size_t y = top; y < top + PATCH_SIDE; y++) {
                for (size_t i = 0; i < PATCH_SIDE; i++)
                    rays->pixels[rays->count + i] = (uint8_t)(y * TILE_SIDE + left + i);
                add_rays(rays, &tile->cells[y / CELL_SIDE][left / CELL_SIDE],
                         (Float4){0.5F, 1.5F, 2.5F, 3.5F} + (float)(int)(left % CELL_SIDE),
                         (Float4){0.5F, 0.5F, 0.5F, 0.5F} + (float)(int)(y % CELL_SIDE));
            }
}

void tile_render(Canvas *canvas, size_t slot) {
    Tile tile = tile_at(canvas, canvas->picture.tiles[slot]);
    Rays rays;
    aim_at_middles(&tile, &rays);
    cast(canvas, &rays);
    size_t first = slot * TILE_PIXELS;
    uint8_t(*colours)[4] = canvas->picture.colours + first;
    float *depths = canvas->picture.depths + first, least = (float)canvas->camera->min;
    uint32_t *ids = canvas->ids + first;
    uint16_t *looks = canvas->looks + first;
    for (size_t i = 0; i < rays.count; i++) {
        size_t pixel = rays.pixels[i];
        uint32_t id = ids[pixel] = rays.hits[i].id;
        memcpy(colours[pixel], rays.colours[i], 4);
        depths[pixel] = depth_of(&rays, i, least);
        // Ids are 512 apart, and so farther than any two tones.
        looks[pixel] = (uint16_t)(id ? (id % 127 + 1) << 9 | rays.tones[i] : 0);
    }
    for (size_t pixel = 0; tile.width * tile.height < TILE_PIXELS && pixel < TILE_PIXELS; pixel++)
        if (pixel % TILE_SIDE >= tile.width || pixel / TILE_SIDE >= tile.height) {
            memset(colours[pixel], 0, 4);
            depths[pixel] = INFINITY;
            ids[pixel] = looks[pixel] = 0;
        }
}

// A pixel that anything covers at all has a depth. It has an id if half of it is covered.
static void blend_samples(Canvas *canvas, size_t slot, Rays *rays) {
    cast(canvas, rays);
    float least = (float)canvas->camera->min;
    for (size_t first = 0; first < rays->count; first += SAMPLES) {
        size_t pixel = slot * TILE_PIXELS + rays->pixels[first], nearest = first;
        uint8_t *colour = canvas->picture.colours[pixel];
        unsigned covered = colour[3] != 0, sums[] = {colour[0], colour[1], colour[2]};
        for (size_t i = first; i < first + SAMPLES; i++) {
            covered += rays->colours[i][3] != 0;
            for (size_t c = 0; c < 3; c++)
                sums[c] += rays->colours[i][c];
            nearest = rays->hits[i].range < rays->hits[nearest].range ? i : nearest;
        }
        if (covered == 0)
            continue;
        if (colour[3] == 0) {
            canvas->picture.depths[pixel] = depth_of(rays, nearest, least);
            canvas->ids[pixel] = 2 * covered > SAMPLES ? rays->hits[nearest].id : ID_NOTHING;
        }
        for (size_t c = 0; c < 3; c++)
            colour[c] = (uint8_t)((sums[c] + covered / 2) / covered);
        colour[3] = (uint8_t)(255 * covered / (SAMPLES + 1));
    }
    rays->count = 0;
}

static const uint16_t *looks_of(const Canvas *canvas, size_t tile) {
    static const uint16_t nothing[TILE_PIXELS];
    uint32_t slot = canvas->slots[tile];
    return slot == NO_SLOT ? nothing : canvas->looks + (size_t)slot * TILE_PIXELS;
}

// The tile's looks with a border of its neighbours'. Beyond the picture, the last pixel repeats.
static void surround(const Canvas *canvas, size_t index, const Tile *tile,
                     uint16_t around[TILE_SIDE + 2][TILE_SIDE + 2]) {
    size_t across = canvas->tiles_across, last = TILE_SIDE - 1;
    size_t column = index % across, row = index / across;
    const uint16_t *own = looks_of(canvas, index);
    const uint16_t *left = column > 0 ? looks_of(canvas, index - 1) + last : own;
    const uint16_t *right =
        column + 1 < across ? looks_of(canvas, index + 1) : own + tile->width - 1;
    const uint16_t *above = row > 0 ? looks_of(canvas, index - across) + last * TILE_SIDE : own;
    const uint16_t *below = row + 1 < canvas->tiles_down ? looks_of(canvas, index + across)
                                                         : own + (tile->height - 1) * TILE_SIDE;
    memset(around, 0, sizeof(uint16_t[TILE_SIDE + 2][TILE_SIDE + 2]));
    memcpy(&around[0][1], above, TILE_SIDE * sizeof *own);
    memcpy(&around[tile->height + 1][1], below, TILE_SIDE * sizeof *own);
    for (size_t y = 0; y < tile->height; y++) {
        memcpy(&around[y + 1][1], own + y * TILE_SIDE, TILE_SIDE * sizeof *own);
        around[y + 1][0] = left[y * TILE_SIDE];
        around[y + 1][tile->width + 1] = right[y * TILE_SIDE];
    }
}

static inline uint16_t differ(uint16_t a, uint16_t b) {
    return (uint16_t)(a - b + TONE_STEP) > 2 * TONE_STEP;
}

void tile_smooth(Canvas *canvas, size_t slot) {
    Tile tile = tile_at(canvas, canvas->picture.tiles[slot]);
    uint16_t around[TILE_SIDE + 2][TILE_SIDE + 2];
    surround(canvas, canvas->picture.tiles[slot], &tile, around);
    Float4 across, down;
    for (int i = 0; i < SAMPLES; i++) {
        across[i] = SAMPLE_PLACES[i][0];
        down[i] = SAMPLE_PLACES[i][1];
    }
    Rays rays;
    rays.count = 0;
    for (size_t y = 0; y < tile.height; y++) {
        uint16_t edges[TILE_SIDE], any = 0;
        for (size_t x = 0; x < TILE_SIDE; x++) {
            uint16_t own = around[y + 1][x + 1];
            edges[x] = differ(own, around[y][x + 1]) | differ(own, around[y + 2][x + 1]) |
                       differ(own, around[y + 1][x]) | differ(own, around[y + 1][x + 2]);
            any |= edges[x];
        }
        for (size_t x = 0; any && x < tile.width; x++) {
            if (!edges[x])
                continue;
            rays.pixels[rays.count] = (uint8_t)(y * TILE_SIDE + x);
            add_rays(&rays, &tile.cells[y / CELL_SIDE][x / CELL_SIDE],
                     across + (float)(x % CELL_SIDE), down + (float)(y % CELL_SIDE));
            if (rays.count == RAYS_IN_BUNDLE)
                blend_samples(canvas, slot, &rays);
        }
    }
    if (rays.count > 0)
        blend_samples(canvas, slot, &rays);
}
