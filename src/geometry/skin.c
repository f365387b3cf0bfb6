#include "geometry/skin.h"

#include "base/memory.h"

#include <math.h>

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

float srgb_from_linear(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static const uint8_t *texel(const Picture *picture, size_t x, size_t y) {
    return picture->pixels + 3 * (y * picture->width + x);
}

static Picture halved(const Picture *whole) {
    Picture half = {(whole->width + 1) / 2, (whole->height + 1) / 2, PIXEL_RGB, NULL};
    uint8_t *into = half.pixels = memory_new(half.width * half.height, 3);
    for (size_t y = 0; y < whole->height; y += 2) {
        size_t below = y + (y + 1 < whole->height);
        for (size_t x = 0; x < whole->width; x += 2) {
            size_t right = x + (x + 1 < whole->width);
            for (size_t c = 0; c < 3; c++)
                *into++ =
                    (uint8_t)((texel(whole, x, y)[c] + texel(whole, right, y)[c] +
                               texel(whole, x, below)[c] + texel(whole, right, below)[c] + 2) /
                              4);
        }
    }
    return half;
}

static void make_levels(Texture *texture, Picture level) {
    const size_t longest = 1 << (MOST_TEXTURE_LEVELS - 1);
    while (level.width > longest || level.height > longest) {
        Picture half = halved(&level);
        free(level.pixels);
        level = half;
    }
    texture->levels[texture->level_count++] = level;
    while (level.width > 1 || level.height > 1)
        texture->levels[texture->level_count++] = level = halved(&level);
}

void skin_decode(Skin *skin, PictureDecoder *decode) {
    for (size_t i = 0; skin && i < skin->texture_count; i++) {
        Texture *texture = &skin->textures[i];
        Error cause = {ERROR_INPUT, "it is not a .png or .jpg file beside the mesh"};
        Picture picture;
        if (texture->file && decode(texture->file, texture->file_size, PIXEL_RGB, &picture, &cause))
            make_levels(texture, picture);
        else if (!skin->trouble.kind)
            error_set(&skin->trouble, ERROR_INPUT, "cameras will not see its texture %s: %s",
                      texture->name, cause.text);
        free(texture->file);
        texture->file = NULL;
    }
}

void skin_free(Skin *skin) {
    if (!skin)
        return;
    for (Texture *texture = skin->textures; texture < skin->textures + skin->texture_count;
         texture++) {
        for (size_t level = 0; level < texture->level_count; level++)
            free(texture->levels[level].pixels);
        free(texture->file);
        free(texture->name);
    }
    free(skin->textures);
    free(skin->materials);
    free(skin->material_of);
    free(skin->places);
    free(skin->colours);
    free(skin->normals);
    free(skin);
}

// The two texels either side of a place, and the share of the second.
static float straddle(float place, size_t size, size_t *first, size_t *second) {
    float wrapped = place - floorf(place), at = (wrapped >= 0 ? wrapped : 0) * (float)size + 0.5F;
    size_t next = (size_t)at;
    *first = next > 0 ? next - 1 : size - 1;
    *second = next < size ? next : 0;
    return at - (float)next;
}

void texture_sample(const Texture *texture, float u, float v, float texels, float colour[3]) {
    size_t level = 0, left = 0, right = 0, top = 0, bottom = 0;
    while (level + 1 < texture->level_count && texels > 1.5F * (float)(1 << level))
        level++;
    const Picture *picture = &texture->levels[level];
    float across = straddle(u, picture->width, &left, &right);
    float down = straddle(-v, picture->height, &top, &bottom);
    const uint8_t *corners[] = {texel(picture, left, top), texel(picture, right, top),
                                texel(picture, left, bottom), texel(picture, right, bottom)};
    for (size_t c = 0; c < 3; c++) {
        float upper = (float)corners[0][c] + across * (float)(corners[1][c] - corners[0][c]);
        float lower = (float)corners[2][c] + across * (float)(corners[3][c] - corners[2][c]);
        colour[c] = upper + down * (lower - upper);
    }
}
