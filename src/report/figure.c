#include "report/figure.h"

#include "base/memory.h"
#include "report/plan.h"

enum { ROW_HEIGHT = 136, CHART_HEIGHT = 90, COLUMN_GAP = 56, MOST_DOTS = 4000 };

#define REAL_LINE "fill='none' stroke='" REAL_GREY "' stroke-width='5'"
#define SYNTHETIC_LINE "fill='none' stroke='" INK "' stroke-width='1.2'"
#define VIRTUAL_DOT "fill='none' stroke='" VIRTUAL_ORANGE "' stroke-width='4.5'"

static void draw_ranges(FILE *svg, const Plot *plot, const RangeSeries *series) {
    Pen pen = pen_begin(svg, plot, REAL_LINE);
    for (size_t i = 0; i < series->count; i++)
        pen_along(&pen, series->points[i].time, series->points[i].real);
    pen_end(&pen);
    pen = pen_begin(svg, plot, SYNTHETIC_LINE);
    for (size_t i = 0; i < series->count; i++)
        pen_along(&pen, series->points[i].time, series->points[i].fused.range);
    pen_end(&pen);
    pen = pen_begin(svg, plot, VIRTUAL_DOT);
    size_t stride = series->count / MOST_DOTS + 1;
    for (size_t i = 0; i < series->count; i += stride) {
        pen.down = false;
        if (series->points[i].fused.source == SOURCE_VIRTUAL)
            pen_to(&pen, series->points[i].time, series->points[i].fused.range);
    }
    pen_end(&pen);
}

static void draw_key(FILE *svg, double y) {
    const char *const entries[][2] = {{REAL_LINE " d='M0 0h26'", "real range"},
                                      {SYNTHETIC_LINE " d='M0 0h26'", "synthetic range"},
                                      {VIRTUAL_DOT " d='M20 0h0'", "from a virtual obstacle"}};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        double x = 400 + 130 * (double)i;
        fprintf(svg, "<path transform='translate(%.0f %.0f)' %s/>", x, y - 4, entries[i][0]);
        svg_text(svg, x + 32, y, "", entries[i][1]);
    }
}

// All the charts share their scales.
static Plot chart_scales(const Trace *trace) {
    Plot plot = {.width = (FIGURE_WIDTH - FIGURE_MARGIN - 20 - COLUMN_GAP) / 2.0,
                 .height = CHART_HEIGHT,
                 .x_left = trace->count ? trace->track[0].time : 0,
                 .y_top = 1};
    plot.x_right = plot.x_left + 1;
    for (size_t sensor = 0; sensor < MOST_SENSORS; sensor++) {
        for (size_t i = 0; i < trace->sensors[sensor].count; i++) {
            RangePoint point = trace->sensors[sensor].points[i];
            plot.x_right = greater(plot.x_right, point.time);
            plot.y_top = greater(plot.y_top, reading_is_hit(point.real) ? point.real : 0);
            plot.y_top =
                greater(plot.y_top, reading_is_hit(point.fused.range) ? point.fused.range : 0);
        }
    }
    plot.y_top = ceil(plot.y_top);
    return plot;
}

double figure_ranges_height(const RobotSpec *robot) {
    size_t rows = (robot->sensor_count + 1) / 2;
    return (double)rows * ROW_HEIGHT;
}

void figure_draw_ranges(FILE *svg, double top, const RobotSpec *robot, const Trace *trace) {
    size_t rows = (robot->sensor_count + 1) / 2;
    draw_key(svg, top - 32);
    Plot chart = chart_scales(trace);
    for (size_t i = 0; i < robot->sensor_count; i++) {
        size_t row = i / 2;
        chart.left = FIGURE_MARGIN + (double)(i % 2) * (chart.width + COLUMN_GAP);
        chart.top = top + (double)row * ROW_HEIGHT;
        plot_axes(svg, &chart, row + 1 == rows ? "time (s)" : NULL, i % 2 ? NULL : "range (m)");
        svg_text(svg, chart.left, chart.top - 6, "", robot->sensors[i].name);
        draw_ranges(svg, &chart, &trace->sensors[i]);
    }
}

void figure_write(FILE *svg, const World *world, const RobotSpec *robot, const Trace *trace,
                  const char *title) {
    PlanContent content = {world, world->pool, robot->radius, trace, NULL, NULL};
    Plot plan = plan_fit(&content, FIGURE_MARGIN, 66, FIGURE_WIDTH - FIGURE_MARGIN - 20);
    double charts_top = plan.top + plan.height + 92;
    svg_begin(svg, FIGURE_WIDTH, charts_top + figure_ranges_height(robot));
    svg_text(svg, FIGURE_MARGIN, 28, "font-size='16' font-weight='bold'", title);
    svg_text(svg, FIGURE_MARGIN, 56, "font-weight='bold'",
             "(a) Track, real pool and virtual obstacles");
    plan_draw(svg, &plan, &content);
    svg_text(svg, FIGURE_MARGIN, charts_top - 32, "font-weight='bold'", "(b) Ranges");
    figure_draw_ranges(svg, charts_top, robot, trace);
    svg_end(svg);
}
