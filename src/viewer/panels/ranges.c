// Each sensor's real, ghost and fused range, and the recent past of the nearest.
#include "viewer/draw/tiles.h"
#include "viewer/panels/rows.h"
#include "viewer/signs.h"

#include <stdio.h>

enum { MOST_ROWS = 12, PLOT_HEIGHT = 76 };

static const double PLOTTED = 10; // seconds
static const double OLD = 2;

typedef struct {
    size_t plotted;
    double chosen_at;
} Choice;

static size_t rows_of(const Activity *robot) {
    return robot->spec.sensor_count < MOST_ROWS ? robot->spec.sensor_count : MOST_ROWS;
}

static double height(const Sight *sight) {
    size_t rows = sight->robot ? rows_of(sight->robot) : 0;
    return rows ? (double)(rows + 1) * ROW_HEIGHT + PLOT_HEIGHT + 8 : 0;
}

static void write_range(Easel *easel, Point at, double range, Colour colour, bool bold) {
    Type type = {12, colour, ALIGN_RIGHT, bold, 0};
    if (reading_is_hit(range))
        easel_text(easel, at, type, range < 100 ? "%.2f" : "%.0f", range);
    else
        easel_text(easel, at, type, "%s", range > 0 ? "clear" : "–");
}

static void write_sensor(const Sight *sight, Area row, size_t index, bool plotted) {
    Easel *easel = sight->easel;
    const ShownBeam *beam = activity_nearest_beam(sight->robot, index);
    double y = row.y + row.height / 2, right = row.x + row.width;
    if (plotted)
        easel_box(easel, (Area){row.x - 5, row.y, row.width + 10, row.height}, 4, COLOUR_RULE);
    easel_text(easel, (Point){row.x, y}, (Type){.size = 12, COLOUR_TEXT, .room = 112}, "%s",
               sight->robot->spec.sensors[index].name);
    if (!beam) {
        easel_text(easel, (Point){right, y}, (Type){12, COLOUR_DIM, ALIGN_RIGHT, false, 0},
                   "not heard yet");
        return;
    }
    Ranges ranges = beam->ranges;
    double strength = sight->feed->now - ranges.at > OLD ? 0.45 : 1;
    Colour dim = colour_faded(COLOUR_DIM, strength);
    write_range(easel, (Point){right - 120, y}, ranges.real, dim, false);
    write_range(easel, (Point){right - 70, y}, ranges.ghost, dim, false);
    write_range(easel, (Point){right - 16, y}, ranges.fused.range,
                colour_faded(source_stroke(ranges.fused.source, 1).colour, strength), true);
    source_mark(easel, (Point){right - 5, y}, 3.5, ranges.fused.source, strength);
}

static const Ranges *past_of(const ShownSensor *sensor, uint64_t age, double now) {
    if (age >= sensor->count || age >= RANGES_KEPT)
        return NULL;
    const Ranges *ranges = &sensor->past[(sensor->count - 1 - age) % RANGES_KEPT];
    return ranges->at >= now - PLOTTED ? ranges : NULL;
}

static Point plot_point(Area area, double top, double age, double range) {
    return (Point){area.x + area.width * (1 - age / PLOTTED),
                   area.y + area.height * (1 - clamp(range / top, 0, 1))};
}

static void plot(const Sight *sight, Area area, const ShownSensor *sensor, bool joined) {
    Easel *easel = sight->easel;
    double now = sight->feed->now, top = 1;
    const Ranges *ranges = NULL;
    for (uint64_t age = 0; (ranges = past_of(sensor, age, now)); age++)
        top = greater(top, fmax(reading_is_hit(ranges->real) ? ranges->real : 0,
                                reading_is_hit(ranges->fused.range) ? ranges->fused.range : 0));
    double step = round_step(top / 2);
    top = step * ceil(top * 1.1 / step);
    easel_box(easel, area, 4, COLOUR_DEEP);
    Type small = {.size = 10, COLOUR_DIM};
    easel_text(easel, (Point){area.x + 4, area.y + 8}, small, "%g m", top);
    easel_text(easel, (Point){area.x + 4, area.y + area.height - 8}, small, "%g s ago", PLOTTED);
    for (uint64_t age = 0; (ranges = past_of(sensor, age, now)); age++) {
        const Ranges *before = joined ? past_of(sensor, age + 1, now) : NULL;
        Point at = plot_point(area, top, now - ranges->at, ranges->fused.range);
        if (before && reading_is_hit(before->real) && reading_is_hit(ranges->real))
            easel_line(easel, plot_point(area, top, now - before->at, before->real),
                       plot_point(area, top, now - ranges->at, ranges->real),
                       (Stroke){colour_faded(COLOUR_REAL, 0.55), 1, LINE_SOLID});
        if (reading_is_hit(ranges->fused.range))
            source_mark(easel, at, 1.7, ranges->fused.source, 1);
    }
}

// It changes seldom, so that the plot can be read.
static size_t choose(const Sight *sight, Choice *choice) {
    const Activity *robot = sight->robot;
    if (choice->plotted < rows_of(robot) && robot->sensors[choice->plotted] &&
        fabs(sight->feed->now - choice->chosen_at) < 4)
        return choice->plotted;
    double least = INFINITY;
    *choice = (Choice){0, sight->feed->now};
    for (size_t i = 0; i < rows_of(robot); i++) {
        const ShownBeam *beam = activity_nearest_beam(robot, i);
        double range = beam ? fmin(beam->ranges.fused.range, WORLD_REACH) : INFINITY;
        if (range < least) {
            least = range;
            choice->plotted = i;
        }
    }
    return choice->plotted;
}

static void draw(const Sight *sight, Area area, void *state) {
    const Activity *robot = sight->robot;
    size_t plotted = choose(sight, state), rows = rows_of(robot);
    const char *const heads[] = {"real", "ghost", "fused"};
    const double rights[] = {120, 70, 16};
    row_headline(sight, area, COLOUR_DIM, robot->spec.name);
    for (size_t i = 0; i < 3; i++)
        easel_text(sight->easel, (Point){area.x + area.width - rights[i], area.y + 8},
                   (Type){11, COLOUR_DIM, ALIGN_RIGHT, false, 0}, "%s", heads[i]);
    if (rows < robot->spec.sensor_count)
        easel_text(sight->easel, (Point){area.x, area.y + 8}, (Type){.size = 11, COLOUR_DIM},
                   "%zu of %zu", rows, robot->spec.sensor_count);
    for (size_t i = 0; i < rows; i++)
        write_sensor(sight,
                     (Area){area.x, area.y + (double)(i + 1) * ROW_HEIGHT, area.width, ROW_HEIGHT},
                     i, i == plotted);
    if (robot->sensors[plotted])
        plot(sight, (Area){area.x, area.y + area.height - PLOT_HEIGHT - 2, area.width, PLOT_HEIGHT},
             robot->sensors[plotted], robot->spec.sensors[plotted].type == SENSOR_RANGE);
}

PANEL(ranges, .order = 10, .state_size = sizeof(Choice), .title = "Ranges (m)", .height = height,
      .draw = draw)
