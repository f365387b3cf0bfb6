#include "ocean/grids/grid_values.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/text.h"

// Of floating ice's thickness, the share that is under water.
static const double SUBMERGED = 0.89;

// What the sea can hold. Beyond it, a value is a fill that the file did not declare.
static const struct {
    double low, high;
} LIMITS[QUANTITIES] = {{-5, 60},  {0, 70},         {-30, 30},    {-30, 30},
                        {-30, 30}, {-12000, 12000}, {-3000, 3000}};

typedef struct {
    Unit unit;
    double low, high;
    GridWindow window; // the part that is being read
    float *first;      // where its first value goes
    ptrdiff_t row_step, column_step;
    double done, whole, good, absurd, example; // counts of values, and one that is absurd
    Progress progress;
} Gathering;

static void take(void *context, size_t row, size_t column, const double *values, size_t count) {
    Gathering *self = context;
    const GridWindow *window = &self->window;
    for (size_t i = 0; row - window->first_row < window->rows && i < count; i++) {
        size_t across = column + i - window->first_column;
        if (across >= window->columns)
            continue;
        double value = values[i] * self->unit.factor + self->unit.offset;
        bool good = value >= self->low && value <= self->high;
        if (!good && !isnan(value)) {
            self->absurd++;
            self->example = values[i];
        }
        self->first[(ptrdiff_t)(row - window->first_row) * self->row_step +
                    (ptrdiff_t)across * self->column_step] = good ? (float)value : NAN;
        self->good += good;
        self->done++;
    }
    progress_tell(&self->progress, self->done / self->whole);
}

static bool find_unit(const GridRequest *request, const GridFile *file, Unit *unit, Error *error) {
    char *units = request->source->units[0] ? (char *)request->source->units : file->units;
    *unit = (Unit){file->metres_per_value > 0 ? file->metres_per_value : 1, 0};
    if (units && !unit_find(request->quantity, units, unit)) {
        if (units == file->units)
            text_make_printable(units);
        return FAIL(error, ERROR_INPUT, "has its %s in the unknown unit '%.60s'; use %s%s",
                    QUANTITY_NAMES[request->quantity], units, unit_examples(request->quantity),
                    request->quantity >= QUANTITY_SEABED ? ", or say which it is with 'units'"
                                                         : "");
    }
    double share = request->quantity == QUANTITY_UPWARD                      ? -1
                   : request->quantity == QUANTITY_ICE && file->is_thickness ? SUBMERGED
                                                                             : 1;
    *unit = (Unit){share * file->scale * unit->factor,
                   share * (file->offset * unit->factor + unit->offset)};
    return true;
}

// A crop across the seam of a grid that goes round the Earth is read in parts.
static bool read_layer(GridFile *file, const Crop *crop, size_t time, size_t level, float *values,
                       Gathering *gathering, Error *error) {
    GridWindow *part = &gathering->window;
    *part = crop->window;
    for (size_t done = 0; done < crop->window.columns;
         done += part->columns, part->first_column = 0) {
        part->columns = crop->window.columns - done;
        if (crop->period > 0 && part->columns > crop->period - part->first_column)
            part->columns = crop->period - part->first_column;
        gathering->first = values + (ptrdiff_t)done * gathering->column_step;
        if (!file->read(file, time, level, *part, &(GridSink){take, gathering}, error))
            return false;
    }
    return true;
}

// Returns whether it had to turn it round.
static bool make_rising(Ruler *axis) {
    bool falls = axis->values[0] > axis->values[axis->count - 1];
    for (size_t i = 0, j = axis->count - 1; falls && i < j; i++, j--) {
        double kept = axis->values[i];
        axis->values[i] = axis->values[j];
        axis->values[j] = kept;
    }
    return falls;
}

// What the scene or the file says holds. A name is believed unless the values belie it, and with no
// name they are elevations, unless that would leave no water.
static bool turn_downward(const GridRequest *request, const GridFile *file, Grid *grid,
                          Error *error) {
    size_t count = grid->rows.count * grid->columns.count, above = 0, below = 0;
    for (size_t i = 0; i < count; i++) {
        above += grid->values[i] > 0;
        below += grid->values[i] < 0;
    }
    bool is_whole = count == file->rows.count * file->columns.count;
    Sense sense = request->source->sense;
    if (sense == SENSE_UNKNOWN && request->quantity == QUANTITY_ICE)
        sense = file->sense != SENSE_UNKNOWN && !file->is_sense_a_guess ? file->sense
                : below > above                                         ? SENSE_UP
                                                                        : SENSE_DOWN;
    if (sense == SENSE_UNKNOWN) {
        bool no_water =
            file->sense == SENSE_DOWN ? above == 0 && below > 0 : below == 0 && above > 0;
        bool is_doubted = no_water && (file->sense == SENSE_UNKNOWN ||
                                       (file->sense == SENSE_DOWN && file->is_sense_a_guess));
        if (is_doubted && !is_whole)
            return FAIL(error, ERROR_INPUT,
                        "is either all land here, or counts the other way; add 'positive: down' if "
                        "it holds depths, or 'positive: up' if elevations");
        sense = (file->sense == SENSE_DOWN) != is_doubted ? SENSE_DOWN : SENSE_UP;
        if (is_doubted)
            notify(
                request->notes,
                "warning: %s would be all land, so it is taken as %s; say so with 'positive: %s'",
                request->source->file, sense == SENSE_DOWN ? "depths" : "elevations",
                sense == SENSE_DOWN ? "down" : "up");
    }
    for (size_t i = 0; sense == SENSE_UP && i < count; i++)
        grid->values[i] = -grid->values[i];
    return true;
}

bool grid_read_values(const GridRequest *request, GridFile *file, const Crop *crop, Grid *grid,
                      Error *error) {
    size_t layer = crop->window.rows * crop->window.columns;
    size_t times = grid->times.count, levels = grid->depths.count;
    Gathering gathering = {.low = LIMITS[request->quantity].low,
                           .high = LIMITS[request->quantity].high,
                           .whole = (double)(times * levels * layer),
                           .progress =
                               progress_start(request->notes, "reading", request->source->file)};
    if (!find_unit(request, file, &gathering.unit, error))
        return false;
    grid->rows = crop_rows(file, crop);
    grid->columns = crop_columns(file, crop);
    grid->values = memory_new(times * levels * layer, sizeof *grid->values);
    // Whatever order the file has, so that the same data make the same triangles.
    ptrdiff_t width = (ptrdiff_t)grid->columns.count;
    gathering.row_step = make_rising(&grid->rows) ? -width : width;
    gathering.column_step = make_rising(&grid->columns) ? -1 : 1;
    float *corner = grid->values + (gathering.row_step < 0 ? (ptrdiff_t)layer - width : 0) +
                    (gathering.column_step < 0 ? width - 1 : 0);
    bool backwards = make_rising(&grid->times), upwards = make_rising(&grid->depths);
    for (size_t i = 0; i < times * levels; i++)
        if (!read_layer(file, crop, backwards ? times - 1 - i / levels : i / levels,
                        upwards ? levels - 1 - i % levels : i % levels, corner + i * layer,
                        &gathering, error))
            return false;
    if (gathering.good == 0 && gathering.absurd > 0)
        return FAIL(error, ERROR_INPUT,
                    "has no %s that makes sense, but values such as %g; check its unit",
                    QUANTITY_NAMES[request->quantity], gathering.example);
    if (gathering.good == 0)
        return FAIL(error, ERROR_INPUT,
                    "has only fill values here; move the origin or widen the crop");
    if (gathering.absurd > 0)
        notify(request->notes, "warning: %s has %.0f values such as %g, which are taken as no data",
               request->source->file, gathering.absurd, gathering.example);
    return request->quantity < QUANTITY_SEABED || turn_downward(request, file, grid, error);
}
