// The few pieces that our SVG pictures are made of. Lengths on the page are in pixels.
#ifndef GHOSTPOOL_REPORT_SVG_H
#define GHOSTPOOL_REPORT_SVG_H

#include <stdbool.h>
#include <stdio.h>

// Real things are grey or blue and virtual ones orange, which the colour-blind can tell apart too.
#define INK "#1c2733"
#define REAL_GREY "#b4bcc4"
#define REAL_BLUE "#0072b2"
#define VIRTUAL_ORANGE "#d55e00"
#define VIRTUAL_FILL "#f8d9a6"

// Writes a user's text so that it stays text, in SVG or HTML, also inside an attribute.
void svg_escape(FILE *svg, const char *text);

void svg_begin(FILE *svg, double width, double height);
void svg_end(FILE *svg);

// `style` is more attributes, such as "text-anchor='end'".
void svg_text(FILE *svg, double x, double y, const char *style, const char *text);

// A rectangle of the page, and the values at its edges.
typedef struct {
    double left, top, width, height;
    double x_left, x_right, y_bottom, y_top;
} Plot;

double plot_x(const Plot *plot, double value);
double plot_y(const Plot *plot, double value);

// Grid lines at round values, with their numbers. A title may be NULL.
void plot_axes(FILE *svg, const Plot *plot, const char *x_title, const char *y_title);
// Only the level ones.
void plot_levels(FILE *svg, const Plot *plot);

// A line through many points, broken wherever a value is not finite.
typedef struct {
    FILE *svg;
    const Plot *plot;
    bool down;
    double x, y; // on the page
    // What pen_along has gathered in one column of pixels.
    bool gathering;
    double column, low, high;
} Pen;

Pen pen_begin(FILE *svg, const Plot *plot, const char *style);
void pen_to(Pen *pen, double x, double y);
// For a long series whose x only grows: each column of pixels keeps just its lowest and highest.
void pen_along(Pen *pen, double x, double y);
void pen_end(Pen *pen);

#endif
