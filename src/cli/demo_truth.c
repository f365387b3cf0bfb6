#include "cli/demo_truth.h"

#include "agents/stand_in.h"
#include "base/memory.h"
#include "protocols/csv.h"
#include "report/plan.h"

enum { PAGE_WIDTH = 900, MARGIN = 60, CHART_HEIGHT = 140 };

#define TRUE_LINE "fill='none' stroke='" REAL_BLUE "' stroke-width='2.5' stroke-dasharray='7 5'"

bool truth_read(Trace *truth, const char *path, Error *error) {
    static const CsvColumn columns[] = {
        {"t", "s", false}, {"true_x", "m", false}, {"true_y", "m", false}, {"true_z", "m", false}};
    Csv *csv = csv_open(path, columns, COUNT_OF(columns), error);
    CsvStatus status = CSV_FAILED;
    while (csv && (status = csv_next(csv, error)) == CSV_ROW) {
        double row[COUNT_OF(columns)] = {0};
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            csv_number(csv, i, &row[i], error);
        trace_add(truth, &(Result){.time = row[0],
                                   .placed = true,
                                   .pose = {{row[1], row[2], row[3]}, {.w = 1}}});
    }
    csv_close(csv);
    return status != CSV_FAILED;
}

// The stand-in logs every step, so a time gives its row.
static double error_at(const Trace *truth, TrackPoint ghost) {
    size_t row = (size_t)lround(ghost.time / STAND_IN_STEP);
    return row < truth->count ? vec_distance(truth->track[row].pose.position, ghost.pose.position)
                              : 0;
}

double truth_error(const Trace *truth, const Trace *ghost) {
    double sum = 0;
    for (size_t i = 0; i < ghost->count; i++)
        sum += pow(error_at(truth, ghost->track[i]), 2);
    return sqrt(sum / greater(1, (double)ghost->count));
}

static void draw_errors(FILE *svg, Plot chart, const Trace *truth, const Trace *ghost) {
    for (size_t i = 0; i < ghost->count; i++) {
        chart.x_right = greater(chart.x_right, ghost->track[i].time);
        chart.y_top = greater(chart.y_top, ceil(error_at(truth, ghost->track[i])));
    }
    plot_axes(svg, &chart, "time (s)", "error (m)");
    Pen pen = pen_begin(svg, &chart, "fill='none' stroke='" INK "' stroke-width='2'");
    for (size_t i = 0; i < ghost->count; i++)
        pen_to(&pen, ghost->track[i].time, error_at(truth, ghost->track[i]));
    pen_end(&pen);
}

void truth_figure_write(FILE *svg, const World *world, const RobotSpec *robot, const Trace *truth,
                        const Trace *ghost, const char *title) {
    PlanContent content = {world, world->pool, robot->radius, ghost, NULL, NULL};
    Plot plan = plan_fit(&content, MARGIN, 66, PAGE_WIDTH - MARGIN - 20);
    double chart_top = plan.top + plan.height + 72;
    svg_begin(svg, PAGE_WIDTH, chart_top + CHART_HEIGHT + 50);
    svg_text(svg, MARGIN, 28, "font-size='14' font-weight='bold'", title);
    svg_text(svg, MARGIN, 56, "font-weight='bold'",
             "(a) The ghost's track (solid) and the robot's true one (dashed)");
    plan_draw(svg, &plan, &content);
    Pen pen = pen_begin(svg, &plan, TRUE_LINE);
    for (size_t i = 0; i < truth->count; i++)
        pen_to(&pen, truth->track[i].pose.position.x, truth->track[i].pose.position.y);
    pen_end(&pen);
    svg_text(svg, MARGIN, chart_top - 12, "font-weight='bold'", "(b) From the ghost to the robot");
    draw_errors(svg, (Plot){MARGIN, chart_top, plan.width, CHART_HEIGHT, 0, 1, 0, 1}, truth, ghost);
    svg_end(svg);
}
