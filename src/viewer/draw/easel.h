// Flat drawing with smooth edges. Shapes and text are gathered until a flush, which draws the text
// over the shapes.
#ifndef GHOSTPOOL_VIEWER_DRAW_EASEL_H
#define GHOSTPOOL_VIEWER_DRAW_EASEL_H

#include "base/error.h"
#include "base/picture.h"
#include "viewer/draw/gl.h"

typedef struct Easel Easel;

// NULL with ERROR_INPUT.
Easel *easel_open(Error *error);
void easel_close(Easel *easel); // accepts NULL

void easel_begin(Easel *easel, Screen screen);
Screen easel_screen(const Easel *easel);
void easel_flush(Easel *easel);

typedef enum { LINE_SOLID, LINE_DASHED, LINE_DOTTED } LinePattern;

typedef struct {
    Colour colour;
    double width;
    LinePattern pattern;
} Stroke;

// A point with a depth, as from gl_depth. Solid things that are nearer hide what is drawn there.
typedef struct {
    Point at;
    double depth;
    Colour colour;
} Spot;

void easel_deep_line(Easel *easel, Spot from, Spot to, double width, LinePattern pattern);
void easel_deep_triangle(Easel *easel, Spot a, Spot b, Spot c);

// These are in front of everything.
void easel_line(Easel *easel, Point from, Point to, Stroke stroke);
void easel_box(Easel *easel, Area area, double rounding, Colour colour);
void easel_disc(Easel *easel, Point centre, double radius, Colour colour);
void easel_diamond(Easel *easel, Point centre, double radius, Colour colour);
void easel_cross(Easel *easel, Point centre, double radius, Stroke stroke);
void easel_ring(Easel *easel, Point centre, double radius, Stroke stroke);
void easel_triangle(Easel *easel, Point a, Point b, Point c, Colour colour);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    double size;
    Colour colour;
    Align align;
    bool bold;
    double room; // what is wider ends in an ellipsis; 0 for no limit
} Type;

// One line, whose middle is at the point's height. Returns its width.
double easel_text(Easel *easel, Point at, Type type, const char *format, ...) PRINTF_LIKE(4, 5);
double easel_measure(Easel *easel, Type type, const char *text);

// Keeps labels apart: gives the area, moved up or down a little if that clears those that this
// frame has claimed.
Area easel_claim(Easel *easel, Area area);

// Sends an RGBA picture to a texture, which is made if it is 0.
void easel_load(GLuint *texture, const Picture *picture);
// Flushes, and then draws the texture.
void easel_picture(Easel *easel, Area area, GLuint texture);

#endif
