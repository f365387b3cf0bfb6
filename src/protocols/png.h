// PNG files. Values pass unchanged: no gamma is applied. Failures are ERROR_INPUT.
#ifndef GHOSTPOOL_PROTOCOLS_PNG_H
#define GHOSTPOOL_PROTOCOLS_PNG_H

#include "base/error.h"
#include "base/picture.h"

// Converts to `kind`, except that PIXEL_GREY16 must be what the file holds: it is a measurement.
bool png_decode(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture, Error *error);

// The bytes are the caller's to free.
uint8_t *png_encode(const Picture *picture, size_t *size);

// Replaces the file only once all of it is written.
bool png_save(const Picture *picture, const char *path, Error *error);

#endif
