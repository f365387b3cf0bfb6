// Glyphs from the system's fonts, drawn into one texture as they are first needed.
#ifndef GHOSTPOOL_VIEWER_DRAW_FONT_H
#define GHOSTPOOL_VIEWER_DRAW_FONT_H

#include "base/error.h"
#include "viewer/draw/gl.h"

enum { ATLAS_SIDE = 1024 };

// In pixels.
typedef struct {
    int x, y, width, height; // in the texture
    int left, top;           // from the pen to its corner; `top` is upwards
    double advance;
} Glyph;

typedef struct Font Font;

// NULL with ERROR_INPUT if there is no font at all.
Font *font_open(Error *error);
void font_close(Font *font);

GLuint font_texture(const Font *font);

// Call between frames. If the texture has filled up, it starts again.
void font_tidy(Font *font);

// The glyph of the next UTF-8 character, which `*text` is moved past.
Glyph font_next(Font *font, const char **text, int pixels, bool bold);

#endif
