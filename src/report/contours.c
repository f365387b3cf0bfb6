#include "report/contours.h"

#include "base/memory.h"
#include "world/conditions.h"

enum { COLUMNS = 161, ROWS = 101, MOST_LEVELS = 10 };

#define SAND_LINE "#a9823c"

// Places on the page, each with its depth as z.
typedef struct {
    Vec3 at[ROWS][COLUMNS];
    double least, most;
} Samples;

static void take_samples(Samples *samples, const Plot *plot, Frame frame, const View *view) {
    samples->least = INFINITY;
    samples->most = -INFINITY;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            double x = plot->x_left + (plot->x_right - plot->x_left) * column / (COLUMNS - 1);
            double y = plot->y_top + (plot->y_bottom - plot->y_top) * row / (ROWS - 1);
            Vec3 place = frame_convert(frame, (Vec3){x, y, 0});
            double depth = ice_at(view, place);
            if (view->terrain.bed.shape)
                ground_at(view, place, &depth);
            samples->at[row][column] = (Vec3){plot_x(plot, x), plot_y(plot, y), depth};
            samples->least = fmin(samples->least, depth);
            samples->most = fmax(samples->most, depth);
        }
    }
}

// Keeps in `label` the crossing that is nearest to `wanted`.
static void cross_triangle(FILE *svg, const Vec3 corners[3], double level, Vec3 wanted,
                           Vec3 *label) {
    char verb = 'M';
    for (int i = 0; i < 3 && !isnan(corners[0].z + corners[1].z + corners[2].z); i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        if ((a.z < level) == (b.z < level))
            continue;
        Vec3 at = vec_between(a, b, (level - a.z) / (b.z - a.z));
        fprintf(svg, "%c%.1f %.1f", verb, at.x, at.y);
        verb = ' ';
        if (!(vec_distance(*label, wanted) <= vec_distance(at, wanted)))
            *label = at;
    }
}

static void draw_level(FILE *svg, const Samples *samples, double level, Vec3 wanted,
                       const char *what) {
    Vec3 label = {NAN, NAN, NAN};
    fputs("<path class='contour' fill='none' stroke='" SAND_LINE "' stroke-width='0.8' d='", svg);
    for (int row = 0; row + 1 < ROWS; row++) {
        for (int column = 0; column + 1 < COLUMNS; column++) {
            const Vec3 *upper = &samples->at[row][column], *lower = &samples->at[row + 1][column];
            cross_triangle(svg, (Vec3[]){upper[0], upper[1], lower[0]}, level, wanted, &label);
            cross_triangle(svg, (Vec3[]){lower[1], upper[1], lower[0]}, level, wanted, &label);
        }
    }
    fputs("'/>\n", svg);
    char text[48];
    snprintf(text, sizeof text, "%s%g m", what, level);
    if (!isnan(label.x))
        svg_text(svg, label.x, label.y + 3,
                 "text-anchor='middle' font-size='10' fill='" SAND_LINE
                 "' stroke='white' stroke-width='3' paint-order='stroke'",
                 text);
}

void contours_draw(FILE *svg, const Plot *plot, Frame frame, const View *view) {
    if (!view->terrain.bed.shape && !view->terrain.ice.shape)
        return;
    Samples *samples = memory_new(1, sizeof *samples);
    take_samples(samples, plot, frame, view);
    double span = samples->most - samples->least;
    if (span > 1e-3) {
        double step = pow(10, floor(log10(span / MOST_LEVELS)));
        step *= span / step > 5 * MOST_LEVELS ? 10 : span / step > 2 * MOST_LEVELS ? 5 : 2;
        for (int i = 0; (floor(samples->least / step) + 1 + i) * step < samples->most; i++) {
            double level = (floor(samples->least / step) + 1 + i) * step + 0.0;
            Vec3 wanted = {plot->left + plot->width * (0.15 + 0.07 * i),
                           plot->top + plot->height * (i % 2 ? 0.2 : 0.8), level};
            draw_level(svg, samples, level, wanted, view->terrain.bed.shape ? "" : "ice ");
        }
    }
    free(samples);
}
