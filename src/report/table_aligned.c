#include "base/memory.h"
#include "report/cells.h"
#include "report/tables.h"

static const double HOLD = 1; // seconds

typedef struct {
    FILE *output;
    Frame frame;
    const RobotSpec *robot;
    FusedReading held[MOST_SENSORS];
    double held_since[MOST_SENSORS];
} Table;

static void write_header(const Table *table) {
    static const char *const endings[] = {"_bearing", "_real", "_ghost", "", "_source"};
    fputs("time," STATE_COLUMNS, table->output);
    for (size_t i = 0; i < table->robot->sensor_count; i++) {
        const SensorSpec *sensor = &table->robot->sensors[i];
        for (size_t end = sensor->type == SENSOR_RANGE; end < COUNT_OF(endings); end++) {
            char *name = string_format("%s%s", sensor->name, endings[end]);
            cell_text(table->output, name);
            free(name);
        }
    }
    fputc('\n', table->output);
}

static void write_row(const Table *table, double time, const Result *state) {
    cell_first(table->output, time);
    cells_state(table->output, table->frame, state);
    for (size_t i = 0; i < table->robot->sensor_count; i++) {
        bool fresh = fabs(state->time - table->held_since[i]) <= HOLD;
        if (table->robot->sensors[i].type != SENSOR_RANGE)
            cell_number(table->output, fresh ? table->held[i].aim.bearing / DEGREE : NAN);
        cells_reading(table->output, fresh ? &table->held[i] : NULL);
    }
    fputc('\n', table->output);
}

// Of a sensor's several beams in one sample, the nearest.
static void hold(Table *table, const Result *result) {
    for (const FusedReading *each = result->readings; each < result->readings + result->count;
         each++) {
        FusedReading *held = &table->held[each->sensor];
        if (table->held_since[each->sensor] != result->time || isnan(held->fused.range) ||
            each->fused.range < held->fused.range)
            *held = *each;
        table->held_since[each->sensor] = result->time;
    }
}

// The rows from `last` up to, but not including, `next`.
static void write_between(const Table *table, double period, const Result *last, double logged,
                          const Result *next) {
    double span = next->time - last->time, first = ceil(last->time / period - 1e-6);
    Result row = *last;
    for (uint32_t i = 0;; i++) {
        row.time = (first + i) * period;
        double since = row.time - last->time;
        if (!(since < lesser(span, HOLD) - 1e-6 * period) || i > HOLD / period)
            return;
        if (last->placed && next->placed && !next->jumped && span <= HOLD)
            row.pose = (Pose){vec_between(last->pose.position, next->pose.position, since / span),
                              quat_between(last->pose.attitude, next->pose.attitude, since / span)};
        write_row(table, logged + since, &row);
    }
}

void tables_write_aligned(Recording *recording, size_t robot, Frame frame, double period,
                          FILE *output) {
    Table table = {.output = output, .frame = frame, .robot = &recording->robots[robot].spec};
    for (size_t i = 0; i < MOST_SENSORS; i++)
        table.held_since[i] = NAN;
    write_header(&table);
    Result last = {.time = NAN};
    double logged = 0;
    for (Record record; !ferror(output) && recording_next(recording, &record);) {
        const Result *result = record.result;
        if (record.kind != RECORD_SAMPLE || record.robot != robot)
            continue;
        if (period > 0)
            write_between(&table, period, &last, logged, result);
        hold(&table, result);
        if (period == 0)
            write_row(&table, record.time, result);
        last = *result;
        logged = record.time;
    }
    if (period > 0)
        write_between(&table, period, &last, logged, &(Result){.time = last.time + 1e-5 * period});
}
