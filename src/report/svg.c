#include "report/svg.h"

#include "base/maths.h"

#include <string.h>

void svg_escape(FILE *svg, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&'\"", *text))
            fprintf(svg, "&#%d;", *text);
        else
            fputc(*text, svg);
    }
}

void svg_begin(FILE *svg, double width, double height) {
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' viewBox='0 0 %.0f "
            "%.0f' font-family='sans-serif' font-size='12' fill='" INK "' stroke-linejoin='round' "
            "stroke-linecap='round'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
            width, height, width, height);
}

void svg_end(FILE *svg) {
    fputs("</svg>\n", svg);
}

void svg_text(FILE *svg, double x, double y, const char *style, const char *text) {
    fprintf(svg, "<text x='%.1f' y='%.1f' %s>", x, y, style);
    svg_escape(svg, text);
    fputs("</text>\n", svg);
}

double plot_x(const Plot *plot, double value) {
    return plot->left + (value - plot->x_left) / (plot->x_right - plot->x_left) * plot->width;
}

double plot_y(const Plot *plot, double value) {
    return plot->top + (value - plot->y_top) / (plot->y_bottom - plot->y_top) * plot->height;
}

// 1, 2 or 5 times a power of ten.
static double round_step(double at_least) {
    double power = pow(10, floor(log10(at_least))), ratio = at_least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void draw_grid(FILE *svg, const Plot *plot, bool upright) {
    double a = upright ? plot->x_left : plot->y_top, b = upright ? plot->x_right : plot->y_bottom;
    double step = round_step(fabs(b - a) / (upright ? plot->width / 60 : plot->height / 22));
    double first = ceil(lesser(a, b) / step - 1e-9);
    for (int i = 0; i < 100 && (first + i) * step <= greater(a, b) + 1e-9; i++) {
        double value = (first + i) * step + 0.0;
        double x = upright ? plot_x(plot, value) : plot->left;
        double y = upright ? plot->top : plot_y(plot, value);
        fprintf(svg, "<path d='M%.1f %.1f%c%.1f' stroke='#e3e7eb'/>", x, y, upright ? 'v' : 'h',
                upright ? plot->height : plot->width);
        fprintf(svg, "<text x='%.1f' y='%.1f' font-size='11' text-anchor='%s'>%.10g</text>\n",
                upright ? x : x - 5, upright ? y + plot->height + 14 : y + 4,
                upright ? "middle" : "end", value);
    }
}

void plot_levels(FILE *svg, const Plot *plot) {
    draw_grid(svg, plot, false);
}

void plot_axes(FILE *svg, const Plot *plot, const char *x_title, const char *y_title) {
    draw_grid(svg, plot, true);
    draw_grid(svg, plot, false);
    if (x_title)
        svg_text(svg, plot->left + plot->width / 2, plot->top + plot->height + 30,
                 "text-anchor='middle'", x_title);
    if (y_title)
        svg_text(svg, -plot->top - plot->height / 2, plot->left - 34,
                 "text-anchor='middle' transform='rotate(-90)'", y_title);
}

Pen pen_begin(FILE *svg, const Plot *plot, const char *style) {
    fprintf(svg, "<path %s d='", style);
    return (Pen){.svg = svg, .plot = plot, .x = NAN};
}

static void draw_to(Pen *pen, double x, double y) {
    if (hypot(x - pen->x, y - pen->y) < 0.5) // too near to show
        return;
    // "h0" makes a lone point show as a dot.
    fprintf(pen->svg, pen->down ? "L%.1f %.1f" : "M%.1f %.1fh0", x, y);
    pen->x = x;
    pen->y = y;
    pen->down = true;
}

static void draw_column(Pen *pen) {
    if (!pen->gathering)
        return;
    bool low_first = fabs(pen->low - pen->y) < fabs(pen->high - pen->y);
    draw_to(pen, pen->column, low_first ? pen->low : pen->high);
    draw_to(pen, pen->column, low_first ? pen->high : pen->low);
    pen->gathering = false;
}

void pen_to(Pen *pen, double x, double y) {
    if (isfinite(x) && isfinite(y))
        draw_to(pen, plot_x(pen->plot, x), plot_y(pen->plot, y));
    else
        pen->down = false;
}

void pen_along(Pen *pen, double x, double y) {
    x = plot_x(pen->plot, x);
    y = plot_y(pen->plot, y);
    if (!(fabs(x - pen->column) < 1))
        draw_column(pen);
    if (!isfinite(x) || !isfinite(y)) {
        pen->down &= pen->gathering; // a break narrower than a pixel does not show
        return;
    }
    pen->low = pen->gathering ? lesser(pen->low, y) : y;
    pen->high = pen->gathering ? greater(pen->high, y) : y;
    pen->column = pen->gathering ? pen->column : x;
    pen->gathering = true;
}

void pen_end(Pen *pen) {
    draw_column(pen);
    fputs("'/>\n", pen->svg);
}
