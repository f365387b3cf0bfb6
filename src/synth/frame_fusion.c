#include "synth/frame_fusion.h"

#include "synth/fusion.h"

#include <stdlib.h>
#include <string.h>

// How far from where it is expected the pool may be, as for a beam that meets it squarely.
static const double LEAST_SLACK = 0.08, SLACK_SHARE = 0.01, DEVIATIONS = 3;
static const double TOO_CLOSE = 1e-3;

static inline double real_depth(const VideoFrame *frame, size_t index) {
    double depth = frame->metres ? frame->metres[index] : frame->millimetres[index] / 1000.0;
    return depth > 0 ? depth : depth == -INFINITY ? TOO_CLOSE : READING_INVALID;
}

void depth_memory_clear(DepthMemory *memory) {
    free(memory->hits);
    *memory = (DepthMemory){0};
}

// After a reboot, hits are as old as they were. One damaged time looks like a reboot and then a
// long wait, and must not age them either.
static void follow_clock(DepthMemory *memory, double time) {
    double back = memory->stepped_back;
    if (back >= HIT_MEMORY && fabs(time - memory->time - back) < HIT_MEMORY) {
        memory->epoch += back;
        memory->time += back;
    }
    memory->stepped_back = greater(0, memory->time - time);
    memory->epoch -= memory->stepped_back;
    memory->time = time;
}

bool depth_memory_note(DepthMemory *memory, VideoFrame *frame, double time) {
    size_t count = frame->width * frame->height;
    frame->recalls = false;
    if (memory->width != frame->width || memory->height != frame->height) {
        if (!frame->has_depth)
            return true;
        struct PixelHit *hits = calloc(count, sizeof *hits);
        if (!hits)
            return false;
        free(memory->hits);
        memory->hits = hits;
        memory->width = frame->width;
        memory->height = frame->height;
        memory->epoch = memory->time = time;
    }
    follow_clock(memory, time);
    if (!frame->has_depth) {
        frame->recalls = time - memory->epoch - memory->measured < HIT_MEMORY;
        return true;
    }
    memory->measured = time - memory->epoch;
    for (size_t i = 0; i < count; i++) {
        double depth = real_depth(frame, i);
        if (reading_is_hit(depth))
            memory->hits[i] = (struct PixelHit){(float)depth, (float)(time - memory->epoch)};
    }
    return true;
}

static double recent_hit(const DepthMemory *memory, size_t index) {
    if (!memory || !memory->hits)
        return INFINITY;
    struct PixelHit hit = memory->hits[index];
    return hit.depth > 0 && memory->time - memory->epoch - hit.time < HIT_MEMORY ? hit.depth
                                                                                 : INFINITY;
}

static bool knows_depth(const VideoFrame *frame) {
    return frame->has_depth || frame->recalls;
}

Shot frame_shot(const VideoFrame *frame, FusionMode mode, bool wants_things) {
    bool weighs = mode != FUSION_VIRTUAL && (knows_depth(frame) || mode == FUSION_OPEN);
    Shot shot = {.pan = NAN,
                 .tilt = NAN,
                 .width = frame->width,
                 .height = frame->height,
                 .fusion = mode,
                 .has_water = mode != FUSION_VIRTUAL,
                 .wants_depth = weighs || frame->metres || frame->millimetres,
                 .wants_pool = weighs,
                 .wants_things = wants_things || frame->ids};
    if (shot.has_water)
        video_frame_water(frame, shot.water);
    return shot;
}

bool ghost_picture_answers(const GhostPicture *ghost, const Shot *shot) {
    bool empty = ghost->tile_count == 0;
    return ghost->width == shot->width && ghost->height == shot->height &&
           (empty || ghost->depths || !shot->wants_depth) &&
           (empty || ghost->marks || !shot->wants_things) && (ghost->pool || !shot->wants_pool) &&
           (ghost->water || shot->fusion == FUSION_MIN);
}

void frame_leave_real(const VideoFrame *frame) {
    size_t count = frame->width * frame->height;
    if (frame->sources)
        memset(frame->sources, 0, count);
    if (frame->ids)
        memset(frame->ids, 0, count * sizeof *frame->ids);
    if (frame->millimetres && !frame->has_depth)
        memset(frame->millimetres, 0, count * sizeof *frame->millimetres);
    for (size_t i = 0; frame->metres && !frame->has_depth && i < count; i++)
        frame->metres[i] = READING_INVALID;
}

// The part of the frame that is being fused.
typedef struct {
    const VideoFrame *frame;
    const GhostPicture *ghost;
    const FrameRules *rules;
    Box *boxes;
    size_t left, top, width, height;
    size_t first; // its top left in the ghost's arrays, or NOT_SEEN
    float pool[4];
    Stretch wall;
    const uint8_t *water;
} Cell;

#define NOT_SEEN SIZE_MAX

typedef enum { KEEP_REAL, OVER_REAL, OVER_WATER } Outcome;

// A plane's inverse depth is linear across a picture.
static double pool_within(const Cell *cell, size_t x, size_t y) {
    double across = ((double)x + 0.5) / CELL_SIDE, down = ((double)y + 0.5) / CELL_SIDE;
    const float *pool = cell->pool;
    double depth = 1 / ((1 - down) * ((1 - across) / pool[0] + across / pool[1]) +
                        down * ((1 - across) / pool[2] + across / pool[3]));
    return greater(depth, TOO_CLOSE);
}

// With no depth, a pixel shows what it did in the frames that are recalled, or else the pool.
static Outcome weigh(const Cell *cell, size_t x, size_t y, double ghost) {
    const VideoFrame *frame = cell->frame;
    const FrameRules *rules = cell->rules;
    size_t index = (cell->top + y) * frame->width + cell->left + x;
    double real = frame->has_depth ? real_depth(frame, index)
                  : frame->recalls ? recent_hit(rules->memory, index)
                                   : pool_within(cell, x, y);
    if (frame->recalls && real == INFINITY)
        real = READING_INVALID;
    FusionRules pixel = {rules->mode, rules->has_pool, INFINITY, rules->guard};
    GhostReading nothing = {READING_CLEAR, READING_CLEAR, cell->wall};
    if (rules->mode == FUSION_OPEN && fuse_reading(real, nothing, &pixel).source == SOURCE_VIRTUAL)
        return OVER_WATER;
    if (ghost == READING_CLEAR)
        return KEEP_REAL;
    GhostReading seen = {ghost, READING_CLEAR, cell->wall};
    if (frame->has_depth && frame->millimetres) // or rounding would break a tie
        seen.ghost = round(ghost * 1000) / 1000;
    if (isnan(real)) {
        seen.pool = pool_within(cell, x, y);
        pixel.recent_hit = recent_hit(rules->memory, index);
    }
    return fuse_reading(real, seen, &pixel).source == SOURCE_VIRTUAL ? OVER_REAL : KEEP_REAL;
}

static inline uint8_t mix(unsigned under, unsigned over, unsigned cover) {
    return (uint8_t)((under * (255 - cover) + over * cover + 127) / 255);
}

static inline uint8_t grey_of(const uint8_t colour[3]) {
    return (uint8_t)((77 * colour[0] + 150 * colour[1] + 29 * colour[2] + 128) >> 8);
}

static inline void paint(uint8_t *pixel, PixelLayout layout, const uint8_t *colour,
                         unsigned cover) {
    size_t red = layout_place(layout, 0);
    if (layout == LAYOUT_GREY) {
        pixel[0] = mix(pixel[0], grey_of(colour), cover);
    } else if (cover == 255) {
        uint8_t r = colour[0], g = colour[1], b = colour[2];
        pixel[red] = r;
        pixel[1] = g;
        pixel[2 - red] = b;
    } else {
        pixel[red] = mix(pixel[red], colour[0], cover);
        pixel[1] = mix(pixel[1], colour[1], cover);
        pixel[2 - red] = mix(pixel[2 - red], colour[2], cover);
    }
}

static void include(Box *box, size_t x, size_t y) {
    if (box->pixels++ == 0)
        *box = (Box){1, x, y, x, y};
    box->left = x < box->left ? x : box->left;
    box->right = x > box->right ? x : box->right;
    box->top = y < box->top ? y : box->top;
    box->bottom = y > box->bottom ? y : box->bottom;
}

static void note_virtual(const Cell *cell, size_t x, size_t y, double depth, size_t mark) {
    const VideoFrame *frame = cell->frame;
    size_t index = y * frame->width + x;
    if (frame->metres)
        frame->metres[index] = (float)depth;
    if (frame->millimetres)
        frame->millimetres[index] = depth < 65.535 ? (uint16_t)greater(1, depth * 1000 + 0.5) : 0;
    if (frame->sources)
        frame->sources[index] = 1;
    if (mark == 0 || mark > cell->ghost->thing_count)
        return;
    if (frame->ids)
        frame->ids[index] = cell->ghost->things[mark - 1].id;
    if (cell->boxes)
        include(&cell->boxes[mark - 1], x, y);
}

// `all` is the outcome for every pixel, or KEEP_REAL if each must be weighed.
static size_t fuse_pixels(const Cell *cell, Outcome all) {
    static const uint8_t NOTHING[CELL_SIDE][4];
    const VideoFrame frame = *cell->frame;
    const GhostPicture *ghost = cell->ghost;
    bool notes = frame.metres || frame.millimetres || frame.sources || ghost->marks;
    size_t count = 0, step = layout_size(frame.layout), width = cell->width;
    for (size_t y = 0; y < cell->height; y++) {
        uint8_t *pixel = frame.pixels + (cell->top + y) * frame.stride + cell->left * step;
        size_t row = cell->first + y * TILE_SIDE;
        const uint8_t *colour = cell->first == NOT_SEEN ? NOTHING[0] : ghost->colours[row];
        for (size_t x = 0; x < width; x++, pixel += step, colour += 4) {
            unsigned cover = colour[3];
            double depth = READING_CLEAR;
            if ((notes || !all) && cover && ghost->depths)
                depth = ghost->depths[row + x];
            Outcome outcome = all ? all : weigh(cell, x, y, depth);
            if (outcome == KEEP_REAL || (outcome == OVER_REAL && !cover))
                continue;
            if (outcome == OVER_WATER && cover < 255)
                paint(pixel, frame.layout, cell->water, 255);
            if (cover)
                paint(pixel, frame.layout, colour, cover);
            count++;
            if (notes)
                note_virtual(cell, cell->left + x, cell->top + y, depth,
                             cover && ghost->marks ? ghost->marks[row + x] : 0);
        }
    }
    return count;
}

static size_t fuse_cell(Cell *cell) {
    const FrameRules *rules = cell->rules;
    const GhostPicture *ghost = cell->ghost;
    size_t across = cells_along(ghost->width), row = cell->top / CELL_SIDE;
    if (rules->mode != FUSION_MIN)
        cell->water = ghost->water[row * across + cell->left / CELL_SIDE];
    if (rules->mode == FUSION_VIRTUAL)
        return fuse_pixels(cell, OVER_WATER);
    if (rules->mode == FUSION_MIN && !knows_depth(cell->frame)) // the pool has hidden its part
        return fuse_pixels(cell, OVER_REAL);
    double near = INFINITY, far = 0;
    for (size_t i = 0; i < 4; i++) {
        float pool = ghost->pool[(row + i / 2) * (across + 1) + cell->left / CELL_SIDE + i % 2];
        if (!(pool >= 0))
            return 0;
        cell->pool[i] = pool;
        near = lesser(near, pool);
        far = pool < INFINITY ? greater(far, pool) : far;
    }
    double slack = LEAST_SLACK + DEVIATIONS * rules->doubt;
    if (!knows_depth(cell->frame))
        cell->wall = (Stretch){0, INFINITY};
    else if (near < INFINITY)
        cell->wall = (Stretch){near * (1 - SLACK_SHARE) - slack, far * (1 + SLACK_SHARE) + slack};
    else
        cell->wall = (Stretch){0};
    bool all_open = !knows_depth(cell->frame) && near > rules->guard && near < INFINITY;
    return fuse_pixels(cell, all_open ? OVER_WATER : KEEP_REAL);
}

static size_t fuse_tile(Cell *cell, size_t tile, size_t first) {
    size_t across = tiles_along(cell->frame->width), count = 0;
    for (size_t y = 0; y < TILE_SIDE; y += CELL_SIDE)
        for (size_t x = 0; x < TILE_SIDE; x += CELL_SIDE) {
            cell->left = tile % across * TILE_SIDE + x;
            cell->top = tile / across * TILE_SIDE + y;
            if (cell->left >= cell->frame->width || cell->top >= cell->frame->height)
                continue;
            size_t width = cell->frame->width - cell->left,
                   height = cell->frame->height - cell->top;
            cell->width = width < CELL_SIDE ? width : CELL_SIDE;
            cell->height = height < CELL_SIDE ? height : CELL_SIDE;
            cell->first = first == NOT_SEEN ? NOT_SEEN : first + y * TILE_SIDE + x;
            count += fuse_cell(cell);
        }
    return count;
}

size_t frame_fuse(const VideoFrame *frame, const GhostPicture *ghost, const FrameRules *rules,
                  Box *boxes) {
    frame_leave_real(frame);
    if (boxes)
        memset(boxes, 0, ghost->thing_count * sizeof *boxes);
    Cell cell = {.frame = frame, .ghost = ghost, .rules = rules, .boxes = boxes};
    size_t count = 0, slot = 0, tiles = tiles_along(frame->width) * tiles_along(frame->height);
    for (size_t tile = 0; tile < tiles; tile++) {
        if (slot < ghost->tile_count && ghost->tiles[slot] == tile)
            count += fuse_tile(&cell, tile, TILE_PIXELS * slot++);
        else if (rules->mode != FUSION_MIN)
            count += fuse_tile(&cell, tile, NOT_SEEN);
    }
    return count;
}
