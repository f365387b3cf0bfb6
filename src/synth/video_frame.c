#include "synth/video_frame.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES_ACROSS = 32, SAMPLES_DOWN = 24 };

bool video_frame_check(const VideoFrame *frame, Error *error) {
    if (!frame->pixels || (unsigned)frame->layout >= LAYOUTS)
        return FAIL(error, ERROR_INPUT, "the frame has no pixels, or their format is not known");
    if (!frame_size_is_sane(frame->width, frame->height))
        return FAIL(error, ERROR_INPUT,
                    "a frame of %zux%zu is empty or too large; use %d million pixels at most",
                    frame->width, frame->height, MOST_FRAME_PIXELS / 1000000);
    if (frame->stride < frame->width * layout_size(frame->layout))
        return FAIL(error, ERROR_INPUT, "the frame's rows are %zu bytes apart, but each needs %zu",
                    frame->stride, frame->width * layout_size(frame->layout));
    if ((frame->metres && frame->millimetres) ||
        (frame->has_depth && !frame->metres && !frame->millimetres))
        return FAIL(error, ERROR_INPUT, "give the frame's depth in either metres or millimetres");
    return true;
}

void video_frame_blacken(const VideoFrame *frame) {
    size_t step = layout_size(frame->layout);
    for (size_t y = 0; y < frame->height; y++)
        for (size_t x = 0; x < frame->width; x++)
            memset(frame->pixels + y * frame->stride + x * step, 0, step < 3 ? step : 3);
}

// The middle of one of `count` equal parts of `size`.
static size_t middle_of(size_t part, size_t count, size_t size) {
    return (2 * part + 1) * size / (2 * count);
}

static void read_pixel(const VideoFrame *frame, size_t x, size_t y, uint8_t colour[3]) {
    const uint8_t *pixel = frame->pixels + y * frame->stride + x * layout_size(frame->layout);
    for (size_t c = 0; c < 3; c++)
        colour[c] = pixel[layout_place(frame->layout, c)];
}

void video_frame_water(const VideoFrame *frame, uint8_t colour[3]) {
    uint16_t counts[3][256] = {{0}};
    for (size_t row = 0; row < SAMPLES_DOWN; row++)
        for (size_t column = 0; column < SAMPLES_ACROSS; column++) {
            read_pixel(frame, middle_of(column, SAMPLES_ACROSS, frame->width),
                       middle_of(row, SAMPLES_DOWN, frame->height), colour);
            for (size_t c = 0; c < 3; c++)
                counts[c][colour[c]]++;
        }
    for (size_t c = 0; c < 3; c++) {
        size_t level = 0, seen = counts[c][0];
        while (seen <= SAMPLES_ACROSS * SAMPLES_DOWN / 2)
            seen += counts[c][++level];
        colour[c] = (uint8_t)level;
    }
}

typedef void PixelReader(const void *picture, size_t x, size_t y, uint8_t colour[3]);

// Each pixel is the mean of four.
static void shrink(const void *picture, size_t width, size_t height, PixelReader *read,
                   Thumbnail *small) {
    double scale = lesser(1, sqrt((double)THUMBNAIL_PIXELS / (double)(width * height)));
    small->width = (size_t)greater(1, (double)width * scale);
    small->height = (size_t)greater(1, (double)height * scale);
    for (size_t i = 0; i < small->width * small->height; i++) {
        unsigned sums[3] = {2, 2, 2};
        for (size_t part = 0; part < 4; part++) {
            uint8_t colour[3];
            read(picture, middle_of(2 * (i % small->width) + part % 2, 2 * small->width, width),
                 middle_of(2 * (i / small->width) + part / 2, 2 * small->height, height), colour);
            for (size_t c = 0; c < 3; c++)
                sums[c] += colour[c];
        }
        for (size_t c = 0; c < 3; c++)
            small->pixels[i][c] = (uint8_t)(sums[c] / 4);
    }
}

static void read_frame(const void *frame, size_t x, size_t y, uint8_t colour[3]) {
    read_pixel(frame, x, y, colour);
}

void thumbnail_of_frame(const VideoFrame *frame, Thumbnail *thumbnail) {
    shrink(frame, frame->width, frame->height, read_frame, thumbnail);
}

static int compare_tiles(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void read_ghost(const void *picture, size_t x, size_t y, uint8_t colour[3]) {
    const GhostPicture *ghost = picture;
    memset(colour, 0, 3);
    if (ghost->water)
        memcpy(colour, ghost->water[y / CELL_SIDE * cells_along(ghost->width) + x / CELL_SIDE], 3);
    uint32_t tile = (uint32_t)(y / TILE_SIDE * tiles_along(ghost->width) + x / TILE_SIDE);
    const uint32_t *found = ghost->tile_count > 0 ? bsearch(&tile, ghost->tiles, ghost->tile_count,
                                                            sizeof tile, compare_tiles)
                                                  : NULL;
    if (!found)
        return;
    const uint8_t *over = ghost->colours[(size_t)(found - ghost->tiles) * TILE_PIXELS +
                                         y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE];
    if (over[3] > 127)
        memcpy(colour, over, 3);
}

void thumbnail_of_ghost(const GhostPicture *ghost, Thumbnail *thumbnail) {
    shrink(ghost, ghost->width, ghost->height, read_ghost, thumbnail);
}
