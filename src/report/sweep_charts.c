#include "report/sweep_charts.h"

#include "base/maths.h"
#include "base/memory.h"
#include "report/svg.h"

#include <string.h>

enum { WIDTH = 445, HEIGHT = 215, LETTER_WIDTH = 7, MOST_CELLS = 10000, MOST_DOTS = 3000 };

const char *const RUN_STATE_COLOURS[] = {REAL_BLUE, VIRTUAL_ORANGE, "#e6c229", INK, REAL_GREY};

// A value's place along x is its index.
static Plot begin_chart(FILE *svg, const SweepAxis *axis, double low, double high) {
    svg_begin(svg, WIDTH, HEIGHT);
    return (Plot){64, 26, WIDTH - 80, HEIGHT - 68, -0.5, (double)axis->count - 0.5, low, high};
}

static void write_label(FILE *svg, double x, double y, const char *style, const char *label,
                        size_t most) {
    size_t length = strlen(label) > most ? most - 1 : strlen(label);
    while ((label[length] & 0xc0) == 0x80) // not in the middle of a character
        length--;
    char *cut = string_format("%.*s%s", (int)length, label, label[length] ? "…" : "");
    svg_text(svg, x, y, style, cut);
    free(cut);
}

static void label_across(FILE *svg, const Plot *plot, const SweepAxis *axis, const char *title) {
    double room = plot->width / (double)axis->count, longest = 0;
    for (size_t i = 0; i < axis->count; i++)
        longest = greater(longest, (double)strlen(axis->values[i].label));
    size_t every = (size_t)ceil((lesser(longest, 9) + 1) * LETTER_WIDTH / room);
    for (size_t i = 0; i < axis->count; i += every)
        write_label(svg, plot_x(plot, (double)i), plot->top + plot->height + 15,
                    "font-size='11' text-anchor='middle'", axis->values[i].label,
                    (size_t)greater(9, room * (double)every / (LETTER_WIDTH - 1)));
    write_label(svg, plot->left + plot->width / 2, HEIGHT - 9, "text-anchor='middle'", axis->path,
                56);
    write_label(svg, plot->left, 15, "font-weight='bold'", title, 50);
}

static void draw_box(FILE *svg, const Plot *plot, double x, double half, double low, double high,
                     const char *colour, double opacity) {
    fprintf(svg, "<path d='M%.2f %.2fH%.2fV%.2fH%.2fz' fill='%s' fill-opacity='%.2f'/>\n",
            plot_x(plot, x - half), plot_y(plot, low), plot_x(plot, x + half), plot_y(plot, high),
            plot_x(plot, x - half), colour, opacity);
}

void sweep_chart_verdicts(FILE *svg, const Sweep *sweep, size_t axis) {
    const SweepAxis *values = &sweep->design.axes[axis];
    size_t runs = design_run_count(&sweep->design);
    // Neighbouring values share a bar where there are more values than pixels.
    size_t together = values->count / WIDTH + 1, bars = (values->count + together - 1) / together;
    size_t(*tallies)[RUN_STATES + 1] = memory_new(bars, sizeof *tallies);
    for (size_t run = 0; run < runs; run++) {
        size_t *tally = tallies[design_index(&sweep->design, axis, run) / together];
        tally[sweep->rows[run].state]++;
        tally[RUN_STATES]++;
    }
    Plot plot = begin_chart(svg, values, 0, 100);
    plot_levels(svg, &plot);
    for (size_t bar = 0; bar < bars; bar++) {
        double below = 0, middle = ((double)bar + 0.5) * (double)together - 0.5;
        for (size_t state = 0; state < RUN_STATES; state++) {
            double share = 100 * (double)tallies[bar][state] / (double)tallies[bar][RUN_STATES];
            if (share > 0)
                draw_box(svg, &plot, middle, (bars > 60 ? 0.5 : 0.4) * (double)together, below,
                         below + share, RUN_STATE_COLOURS[state], 1);
            below += share;
        }
    }
    label_across(svg, &plot, values, "verdicts (% of the runs)");
    svg_end(svg);
    free(tallies);
}

typedef struct {
    size_t index;
    double value;
    size_t run;
} Dot;

static int compare_dots(const void *left, const void *right) {
    const Dot *a = left, *b = right;
    if (a->index != b->index)
        return a->index > b->index ? 1 : -1;
    return a->value != b->value ? (a->value > b->value ? 1 : -1)
                                : (a->run > b->run) - (a->run < b->run);
}

static void draw_medians(FILE *svg, const Plot *plot, const SweepAxis *axis, const Dot *dots,
                         size_t count) {
    Pen pen = pen_begin(svg, plot, "fill='none' stroke='" INK "' stroke-width='1.5'");
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t index = dots[first].index;
        while (end < count && dots[end].index == index)
            end++;
        double median = (dots[(first + end - 1) / 2].value + dots[(first + end) / 2].value) / 2;
        bool ordered = !isnan(axis->values[index].number);
        pen.down &= ordered && first > 0 && dots[first - 1].index + 1 == index;
        pen_to(&pen, (double)index - (ordered ? 0 : 0.35), median);
        pen_to(&pen, (double)index + (ordered ? 0 : 0.35), median);
    }
    pen_end(&pen);
}

// Thinning spares the extremes of each value, which are what one looks for.
static void draw_dots(FILE *svg, const Plot *plot, const Sweep *sweep, const Dot *dots,
                      size_t count, bool spread) {
    const double golden = 0.6180339887;
    for (size_t state = 0; state < RUN_ERROR; state++) {
        char style[128];
        snprintf(style, sizeof style, "stroke='%s' stroke-width='5' stroke-opacity='0.75'",
                 RUN_STATE_COLOURS[state]);
        Pen pen = pen_begin(svg, plot, style);
        for (size_t i = 0; i < count; i++) {
            bool extreme = i == 0 || i + 1 == count || dots[i - 1].index != dots[i + 1].index;
            double aside = spread ? 0.4 * (fmod((double)dots[i].run * golden, 1) - 0.5) : 0;
            pen.down = false;
            if (sweep->rows[dots[i].run].state == state &&
                (extreme || i % (count / MOST_DOTS + 1) == 0))
                pen_to(&pen, (double)dots[i].index + aside, dots[i].value);
        }
        pen_end(&pen);
    }
}

static char *title_of(const char *name) {
    char *title = string_format("%s%s", name,
                                strncmp(name, "time_to_", 8) == 0      ? " (s)"
                                : strcmp(name, "least_clearance") == 0 ? " (m)"
                                                                       : "");
    for (char *gap; (gap = strchr(title, '_'));)
        *gap = ' ';
    return title;
}

void sweep_chart_figure(FILE *svg, const Sweep *sweep, size_t axis, SweepColumn column) {
    const SweepAxis *values = &sweep->design.axes[axis];
    size_t runs = design_run_count(&sweep->design), count = 0;
    Dot *dots = memory_new(runs, sizeof *dots);
    double low = INFINITY, high = -INFINITY;
    for (size_t run = 0; run < runs; run++) {
        double value = sweep_figure(sweep, run, column.figure);
        if (isfinite(value)) {
            dots[count++] = (Dot){design_index(&sweep->design, axis, run), value, run};
            low = lesser(low, value);
            high = greater(high, value);
        }
    }
    if (count > 0) {
        qsort(dots, count, sizeof *dots, compare_dots);
        double margin = high - low > 1e-6 ? 0.06 * (high - low) : 1;
        Plot plot = begin_chart(svg, values, low - margin, high + margin);
        char *title = title_of(column.name);
        plot_levels(svg, &plot);
        draw_dots(svg, &plot, sweep, dots, count, runs > values->count);
        if (axis < sweep->design.count)
            draw_medians(svg, &plot, values, dots, count);
        label_across(svg, &plot, values, title);
        svg_end(svg);
        free(title);
    }
    free(dots);
}

static void draw_cell(FILE *svg, const Plot *plot, double x, double y, const size_t *tally) {
    size_t judged = tally[RUN_PASS] + tally[RUN_FAIL] + tally[RUN_INCONCLUSIVE];
    double share = judged ? (double)tally[RUN_PASS] / (double)judged : NAN;
    RunState most = !judged ? RUN_WAITING : share >= 0.5 ? RUN_PASS : RUN_FAIL;
    draw_box(svg, plot, x, 0.49, y - 0.48, y + 0.48, RUN_STATE_COLOURS[most],
             judged ? 0.05 + 1.1 * fabs(share - 0.5) : 0.5);
    char text[48];
    int length = snprintf(text, sizeof text, "%zu/%zu", tally[RUN_PASS], judged);
    if (plot_x(plot, 1) - plot_x(plot, 0) >= length * LETTER_WIDTH &&
        plot_y(plot, 0) - plot_y(plot, 1) >= 12)
        svg_text(svg, plot_x(plot, x), plot_y(plot, y) + 4, "font-size='11' text-anchor='middle'",
                 text);
}

void sweep_chart_pair(FILE *svg, const Sweep *sweep, size_t across, size_t up) {
    const Design *design = &sweep->design;
    const SweepAxis *columns = &design->axes[across], *rows = &design->axes[up];
    if (columns->count * rows->count > MOST_CELLS)
        return;
    size_t(*tallies)[RUN_STATES] = memory_new(columns->count * rows->count, sizeof *tallies);
    for (size_t run = 0; run < design_run_count(design); run++)
        tallies[design_index(design, up, run) * columns->count + design_index(design, across, run)]
               [sweep->rows[run].state]++;
    Plot plot = begin_chart(svg, columns, -0.5, (double)rows->count - 0.5);
    size_t every = (size_t)ceil(13 * (double)rows->count / plot.height);
    for (size_t y = 0; y < rows->count; y++) {
        for (size_t x = 0; x < columns->count; x++)
            draw_cell(svg, &plot, (double)x, (double)y, tallies[y * columns->count + x]);
        if (y % every == 0)
            write_label(svg, plot.left - 5, plot_y(&plot, (double)y) + 4,
                        "font-size='11' text-anchor='end'", rows->values[y].label, 9);
    }
    char *title = string_format("passes, by %s", rows->path);
    label_across(svg, &plot, columns, title);
    svg_end(svg);
    free(title);
    free(tallies);
}
