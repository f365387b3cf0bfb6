// JPEG files, and pictures that may be either JPEG or PNG. Failures are ERROR_INPUT.
#ifndef GHOSTPOOL_PROTOCOLS_JPEG_H
#define GHOSTPOOL_PROTOCOLS_JPEG_H

#include "base/error.h"
#include "base/picture.h"

// As png_decode, but it goes by what the bytes are. A damaged JPEG is refused, not patched up.
bool picture_decode(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture,
                    Error *error);

// The same for a file, which the message names.
bool picture_load(const char *path, PixelKind kind, Picture *picture, Error *error);

// A JPEG if the path ends as one, and otherwise a PNG.
bool picture_save(const Picture *picture, const char *path, Error *error);

#endif
