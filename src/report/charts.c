#include "report/charts.h"

#include "base/memory.h"
#include "report/figure.h"
#include "report/plan.h"
#include "world/conditions.h"

#include <string.h>

enum { CHART_WIDTH = FIGURE_WIDTH - FIGURE_MARGIN - 20, TOP = 18, HEIGHT = 120, BELOW = 40 };

#define LINE(colour) "fill='none' stroke='" colour "' stroke-width='1.6'"
#define FIELD(name) offsetof(TrackPoint, name)

static const Trace *judged(const Review *review) {
    return review->setup.truth ? &review->truth : &review->trace;
}

void chart_plan(FILE *svg, const Review *review) {
    const World *world = review->rerun.world;
    const Ghost *ghost = review->rerun.ghost;
    PlanContent content = {world,
                           ghost->pool,
                           ghost->spec.radius,
                           judged(review),
                           review->setup.truth ? &review->trace : NULL,
                           &review->company};
    Plot plot = plan_fit(&content, FIGURE_MARGIN, TOP, CHART_WIDTH);
    svg_begin(svg, FIGURE_WIDTH, TOP + plot.height + BELOW);
    plan_draw(svg, &plot, &content);
    svg_end(svg);
}

void chart_ranges(FILE *svg, const Review *review) {
    const RobotSpec *robot = &review->rerun.ghost->spec;
    svg_begin(svg, FIGURE_WIDTH, 48 + figure_ranges_height(robot));
    figure_draw_ranges(svg, 48, robot, &review->trace);
    svg_end(svg);
}

// One of a TrackPoint's numbers, along a trace.
typedef struct {
    const Trace *trace;
    size_t field;
    double factor;
    const char *style;
} Series;

static double value_at(const Series *series, size_t index) {
    double value = 0;
    memcpy(&value, (const char *)&series->trace->track[index] + series->field, sizeof value);
    return value * series->factor;
}

// The scale always holds 0 and `least_top`.
static Plot begin_chart(FILE *svg, const Review *review, const Series *series, size_t count,
                        double least_top) {
    Plot plot = {FIGURE_MARGIN, TOP, CHART_WIDTH, HEIGHT, 0, greater(review->duration, 1), 0,
                 least_top};
    for (const Series *each = series; each < series + count; each++) {
        for (size_t i = 0; i < each->trace->count; i++) {
            double value = value_at(each, i);
            plot.y_bottom = isfinite(value) ? lesser(plot.y_bottom, value) : plot.y_bottom;
            plot.y_top = isfinite(value) ? greater(plot.y_top, value) : plot.y_top;
        }
    }
    plot.y_top *= 1.05;
    svg_begin(svg, FIGURE_WIDTH, TOP + HEIGHT + BELOW);
    return plot;
}

static void draw_series(FILE *svg, const Plot *plot, const Series *series, size_t count,
                        const char *title) {
    plot_axes(svg, plot, "time (s)", title);
    for (const Series *each = series; each < series + count; each++) {
        Pen pen = pen_begin(svg, plot, each->style);
        for (size_t i = 0; i < each->trace->count; i++)
            pen_along(&pen, each->trace->track[i].time, value_at(each, i));
        pen_end(&pen);
    }
}

static void draw_level(FILE *svg, const Plot *plot, double value, const char *colour,
                       const char *label) {
    if (!(value >= lesser(plot->y_bottom, plot->y_top) &&
          value <= greater(plot->y_bottom, plot->y_top)))
        return;
    double y = plot_y(plot, value);
    fprintf(svg, "<path d='M%.1f %.1fh%.1f' stroke='%s' stroke-dasharray='5 4'/>", plot->left, y,
            plot->width, colour);
    svg_text(svg, plot->left + plot->width, y - 4, "text-anchor='end' font-size='11'", label);
}

static void end_chart(FILE *svg, const Plot *plot, const Review *review) {
    for (size_t i = 0; i < review->event_count; i++) {
        const ListedEvent *event = &review->events[i];
        if (strcmp(event->kind, "mark") != 0)
            continue;
        double x = plot_x(plot, lesser(event->time, plot->x_right));
        fprintf(svg, "<path d='M%.1f %dv%d' stroke='#7d8b99'/>", x, TOP, HEIGHT);
        svg_text(svg, x, TOP - 4, "text-anchor='middle' font-size='11'", event->text);
    }
    svg_end(svg);
}

static double terrain_by(const Review *review, size_t index, bool ice) {
    const View *view = review->rerun.world->view;
    Vec3 at = judged(review)->track[index].pose.position;
    double depth = NAN;
    if (ice)
        return ice_at(view, at);
    if (view->terrain.bed.shape)
        ground_at(view, at, &depth);
    return depth;
}

static void draw_terrain(FILE *svg, const Plot *plot, const Review *review, bool ice) {
    const Terrain *terrain = &review->rerun.world->view->terrain;
    const Trace *trace = judged(review);
    if (!(ice ? terrain->ice : terrain->bed).shape)
        return;
    double last = NAN;
    Pen pen = pen_begin(svg, plot, "class='terrain' " LINE(VIRTUAL_ORANGE));
    for (size_t i = 0; i < trace->count; i++) {
        double depth = terrain_by(review, i, ice);
        bool shows = depth >= plot->y_top && depth <= plot->y_bottom;
        pen_along(&pen, trace->track[i].time, shows ? depth : NAN);
        last = shows ? depth : last;
    }
    pen_end(&pen);
    if (!isnan(last))
        svg_text(svg, plot->left + plot->width, plot_y(plot, last) + 12,
                 "text-anchor='end' font-size='11'", ice ? "virtual ice" : "virtual seabed");
}

void chart_depth(FILE *svg, const Review *review) {
    const Pool *pool = review->rerun.ghost->pool;
    double floor = pool->side_count > 0 ? pool->bounds.high.z : NAN;
    const Series series[] = {{&review->trace, FIELD(pose.position.z), 1, LINE(REAL_GREY)},
                             {judged(review), FIELD(pose.position.z), 1, LINE(INK)}};
    size_t skipped = !review->setup.truth;
    double shown = fmax(floor, 1);
    for (size_t i = 0; i < judged(review)->count; i++) // not a seabed that would dwarf the track
        if (terrain_by(review, i, false) < 5 * greater(judged(review)->track[i].pose.position.z, 1))
            shown = greater(shown, terrain_by(review, i, false));
    Plot plot = begin_chart(svg, review, series, 2, shown);
    double deepest = plot.y_top;
    plot.y_top = plot.y_bottom;
    plot.y_bottom = deepest;
    draw_series(svg, &plot, series + skipped, 2 - skipped, "depth (m)");
    draw_level(svg, &plot, floor, REAL_BLUE, "real floor");
    draw_level(svg, &plot, review->setup.scene->seabed, VIRTUAL_ORANGE, "virtual seabed");
    draw_terrain(svg, &plot, review, false);
    draw_terrain(svg, &plot, review, true);
    end_chart(svg, &plot, review);
}

void chart_clearance(FILE *svg, const Review *review) {
    const Series series[] = {{judged(review), FIELD(pool_clearance), 1, LINE(REAL_BLUE)},
                             {judged(review), FIELD(clearance), 1, LINE(VIRTUAL_ORANGE)}};
    double least = review->setup.scene->checks.clearance;
    Plot plot = begin_chart(svg, review, series, COUNT_OF(series), fmax(least, 0.5));
    draw_series(svg, &plot, series, COUNT_OF(series), "clearance (m)");
    draw_level(svg, &plot, least, "#b00020", "least allowed");
    end_chart(svg, &plot, review);
}

static void chart_one(FILE *svg, const Review *review, Series series, const char *title) {
    Plot plot = begin_chart(svg, review, &series, 1, 0.1);
    draw_series(svg, &plot, &series, 1, title);
    end_chart(svg, &plot, review);
}

void chart_uncertainty(FILE *svg, const Review *review) {
    chart_one(svg, review, (Series){&review->trace, FIELD(uncertainty), 1, LINE(INK)}, "sigma (m)");
}

void chart_latency(FILE *svg, const Review *review) {
    chart_one(svg, review, (Series){&review->trace, FIELD(waited), 1000, LINE(INK)}, "wait (ms)");
}
