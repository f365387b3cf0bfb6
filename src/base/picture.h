// Pixels in memory: rows from the top, with no padding.
#ifndef GHOSTPOOL_BASE_PICTURE_H
#define GHOSTPOOL_BASE_PICTURE_H

#include <stddef.h>
#include <stdint.h>

enum { LONGEST_PICTURE_SIDE = 16384 };

// PIXEL_GREY16 is in the machine's own byte order.
typedef enum { PIXEL_GREY, PIXEL_GREY16, PIXEL_RGB, PIXEL_RGBA } PixelKind;

typedef struct {
    size_t width, height;
    PixelKind kind;
    uint8_t *pixels; // its owner frees them with free()
} Picture;

static inline size_t pixel_size(PixelKind kind) {
    return (size_t)kind + 1;
}

#endif
