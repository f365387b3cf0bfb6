#include "base/memory.h"
#include "viewer/feed/feed.h"

#include <string.h>

enum { WATERFALL_ROWS = 160 };

void showcase_choose(Showcase *showcase, const char *robot, const char *sensor) {
    if (strcmp(showcase->robot, robot) == 0 && strcmp(showcase->sensor, sensor) == 0)
        return;
    for (size_t i = 0; i < PICTURE_STAGES; i++)
        free(showcase->pictures[i].pixels);
    *showcase = (Showcase){.changes = showcase->changes + 1};
    SHOWN_TEXT(showcase->robot, robot);
    SHOWN_TEXT(showcase->sensor, sensor);
}

void showcase_hang(Showcase *showcase, size_t stage, const Picture *picture, double now) {
    size_t count = picture->width * picture->height, size = pixel_size(picture->kind);
    size_t height = picture->height == 1 ? WATERFALL_ROWS : picture->height;
    uint8_t *pixels = memory_new(height * picture->width, 4);
    const Picture *last = &showcase->pictures[stage];
    if (last->width == picture->width && last->height == height)
        memcpy(pixels + 4 * count, last->pixels, 4 * (height * picture->width - count));
    for (size_t i = 0; i < count; i++) {
        for (size_t channel = 0; channel < 3; channel++)
            pixels[4 * i + channel] = picture->pixels[size * i + channel % size];
        pixels[4 * i + 3] = 255;
    }
    free(showcase->pictures[stage].pixels);
    showcase->pictures[stage] = (Picture){picture->width, height, PIXEL_RGBA, pixels};
    showcase->changes++;
    showcase->changed = now;
}
