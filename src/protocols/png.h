// PNG files. Values pass unchanged: no gamma is applied. Failures are ERROR_INPUT.
#ifndef GHOSTPOOL_PROTOCOLS_PNG_H
#define GHOSTPOOL_PROTOCOLS_PNG_H

#include "base/error.h"
#include "base/picture.h"

// Whether a picture of this size may be read.
bool picture_size_check(size_t width, size_t height, Error *error);

// Converts to `kind`, except that PIXEL_GREY16 must be what the file holds: it is a measurement.
bool png_decode(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture, Error *error);

// Replaces the file only once all of it is written.
bool png_save(const Picture *picture, const char *path, Error *error);

#endif
