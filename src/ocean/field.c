#include "ocean/field.h"

#include <stdlib.h>

SeaField *sea_field_retain(SeaField *field) {
    if (field)
        field->references++;
    return field;
}

void sea_field_release(SeaField *field) {
    if (!field || --field->references > 0)
        return;
    free(field->times.values);
    free(field->depths.values);
    free(field->rows.values);
    free(field->columns.values);
    free(field->warp);
    free(field->values);
    free(field);
}

// The nodes on either side of a place on an axis.
typedef struct {
    size_t nodes[2], nearest;
    double share; // of the second
} Between;

static Between between(size_t count, double index) {
    index = clamp(index, 0, (double)count - 1);
    size_t low = (size_t)index;
    return (Between){
        {low, low + 1 < count ? low + 1 : low}, (size_t)(index + 0.5), index - (double)low};
}

static double weight(const Between *place, size_t side) {
    return side ? place->share : 1 - place->share;
}

static bool unwarp(const Warp *warp, Vec3 *at) {
    double north = (at->x - warp->low.x) / warp->step.x,
           east = (at->y - warp->low.y) / warp->step.y;
    if (!(lesser(north, east) >= 0 && greater(north, east) <= WARP_NODES - 1))
        return false;
    Between row = between(WARP_NODES, north), column = between(WARP_NODES, east);
    at->x = at->y = 0;
    for (size_t corner = 0; corner < 4; corner++) {
        size_t i = row.nodes[corner / 2], j = column.nodes[corner % 2];
        double share = weight(&row, corner / 2) * weight(&column, corner % 2);
        at->x += share * warp->rows[i][j];
        at->y += share * warp->columns[i][j];
    }
    return true;
}

static bool find_across(const Ruler *axis, double value, Between *place) {
    double index = ruler_index(axis, value);
    if (!(index >= -0.5 && index <= (double)axis->count - 0.5))
        return false;
    *place = between(axis->count, index);
    return true;
}

// Nodes with no data are left out, but there is no value where the nearest has none.
static double on_level(const SeaField *field, size_t time, size_t level, const Between *row,
                       const Between *column) {
    size_t columns = field->columns.count;
    const float *values =
        field->values + (time * field->depths.count + level) * field->rows.count * columns;
    if (isnan(values[row->nearest * columns + column->nearest]))
        return NAN;
    double sum = 0, shares = 0;
    for (size_t corner = 0; corner < 4; corner++) {
        float value = values[row->nodes[corner / 2] * columns + column->nodes[corner % 2]];
        double share = weight(row, corner / 2) * weight(column, corner % 2);
        sum += isnan(value) ? 0 : share * value;
        shares += isnan(value) ? 0 : share;
    }
    return sum / shares;
}

// Depths rise along their axis.
static Gap at_one_time(const SeaField *field, size_t time, double z, const Between *row,
                       const Between *column, double *value) {
    double index = ruler_index(&field->depths, z);
    Between depth = between(field->depths.count, index);
    double upper = on_level(field, time, depth.nodes[0], row, column);
    double lower = on_level(field, time, depth.nodes[1], row, column);
    // A model's first level lies a little under the surface, and stands for the water above it.
    bool is_above = index < -1 && ruler_index(&field->depths, 0) < -1;
    Gap gap = is_above || index > (double)field->depths.count - 1 + 1e-9 ? GAP_DEEP : GAP_NONE;
    if (isnan(upper) != isnan(lower)) {
        gap = isnan(depth.nearest == depth.nodes[0] ? upper : lower) ? GAP_DEEP : gap;
        upper = lower = isnan(upper) ? lower : upper;
    }
    *value = upper + depth.share * (lower - upper);
    for (size_t level = depth.nodes[0]; isnan(*value) && level-- > 0; gap = GAP_DEEP)
        *value = on_level(field, time, level, row, column);
    return isnan(*value) ? GAP_EMPTY : gap;
}

Gap sea_field_sample(const SeaField *field, Vec3 at, double time, double *value) {
    Between row, column;
    if ((field->warp && !unwarp(field->warp, &at)) || !find_across(&field->rows, at.x, &row) ||
        !find_across(&field->columns, at.y, &column))
        return GAP_OUTSIDE;
    double index = ruler_index(&field->times, time), sum = 0;
    Between when = between(field->times.count, index);
    Gap gap = index < -1e-9 || index > (double)field->times.count - 1 + 1e-9 ? GAP_TIME : GAP_NONE;
    for (size_t side = 0; side < (when.share > 0 ? 2 : 1); side++) {
        double one = 0;
        Gap own = at_one_time(field, when.nodes[side], at.z, &row, &column, &one);
        gap = own > gap ? own : gap;
        sum += weight(&when, side) * one;
    }
    if (gap <= GAP_DEEP)
        *value = sum;
    return gap;
}
