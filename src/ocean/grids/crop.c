#include "ocean/grids/crop.h"

enum { EDGE_STEPS = 16 };

MapPoint middle_of(const Ruler *columns, const Ruler *rows) {
    return (MapPoint){(columns->values[0] + columns->values[columns->count - 1]) / 2,
                      (rows->values[0] + rows->values[rows->count - 1]) / 2};
}

static size_t period_of(const Ruler *columns) {
    double step =
        (columns->values[columns->count - 1] - columns->values[0]) / (double)(columns->count - 1);
    double period = round(360 / step);
    return step > 0 && period >= 1 && period <= (double)columns->count &&
                   fabs(period * step - 360) < step / 10
               ? (size_t)period
               : 0;
}

typedef struct {
    double low, high;
} Extent;

static void include(Extent *extent, double value) {
    if (isfinite(value))
        *extent = (Extent){lesser(extent->low, value), greater(extent->high, value)};
}

// The nodes round these coordinates, by number. They may lie beyond the axis.
static Extent nodes_round(const Ruler *axis, Extent extent) {
    double a = ruler_index(axis, extent.low), b = ruler_index(axis, extent.high);
    return (Extent){floor(lesser(a, b)), ceil(greater(a, b))};
}

// At least two, so that a cell's size is known.
static bool clip(Extent nodes, size_t count, size_t *first, size_t *kept) {
    double last = (double)count - 1;
    if (!(nodes.high >= 0 && nodes.low <= last))
        return false;
    *first = (size_t)clamp(nodes.low, 0, last - 1);
    *kept = (size_t)clamp(nodes.high, (double)*first + 1, last) - *first + 1;
    return true;
}

Crop crop_about_origin(const GridFile *file, const Projection *projection, Vec3 size) {
    MapPoint origin = projection_from_site(projection, (Vec3){0, 0, 0},
                                           middle_of(&file->columns, &file->rows).column);
    Extent columns = {INFINITY, -INFINITY}, rows = columns;
    for (int step = 0; step < 4 * EDGE_STEPS + 4; step++) {
        double along = (double)(step >> 2) / EDGE_STEPS - 0.5, side = step & 1 ? 0.5 : -0.5;
        Vec3 at = {size.x * (step & 2 ? along : side), size.y * (step & 2 ? side : along), 0};
        MapPoint point = projection_from_site(projection, at, origin.column);
        include(&columns, point.column);
        include(&rows, point.row);
    }
    Crop crop = {0};
    if (!(columns.low <= columns.high && rows.low <= rows.high))
        return crop;
    if (projection_is_in_degrees(projection)) {
        MapPoint pole = {0, copysign(90, origin.row)};
        if (fabs(projection_to_site(projection, pole).x) <= size.x / 2) {
            include(&rows, pole.row);
            columns = (Extent){origin.column - 180, origin.column + 180};
        }
        crop.period = period_of(&file->columns);
    }
    GridWindow *window = &crop.window;
    Extent across = nodes_round(&file->columns, columns);
    bool overlaps =
        clip(nodes_round(&file->rows, rows), file->rows.count, &window->first_row, &window->rows);
    if (!(fabs(across.low) + fabs(across.high) < 1e15))
        crop.period = 0;
    if (crop.period > 0) {
        double period = (double)crop.period;
        window->first_column = (size_t)(across.low - period * floor(across.low / period));
        window->columns = (size_t)clamp(across.high - across.low, 1, period) + 1;
    } else {
        overlaps &= clip(across, file->columns.count, &window->first_column, &window->columns);
    }
    return overlaps ? crop : (Crop){0};
}

Ruler crop_columns(const GridFile *file, const Crop *crop) {
    Ruler axis = ruler_even(crop->window.columns, 0, 0);
    for (size_t i = 0; i < axis.count; i++) {
        size_t column = crop->window.first_column + i,
               turns = crop->period ? column / crop->period : 0;
        axis.values[i] = file->columns.values[column - turns * crop->period] + 360 * (double)turns;
    }
    return axis;
}

Ruler crop_rows(const GridFile *file, const Crop *crop) {
    return ruler_copy(&(Ruler){crop->window.rows, file->rows.values + crop->window.first_row});
}
