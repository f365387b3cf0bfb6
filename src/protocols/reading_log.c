#include "protocols/reading_log.h"

#include <string.h>

const CsvColumn POSE_COLUMNS[POSE_CELLS] = {
    {"t", "s", false},      {"x", "m", false},       {"y", "m", false},    {"z", "m", false},
    {"roll", "deg", false}, {"pitch", "deg", false}, {"yaw", "deg", false}};

bool reading_log_open(ReadingLog *log, const char *path, TextLayout layout, bool ranges_optional,
                      Error *error) {
    log->layout = layout;
    memcpy(log->columns, POSE_COLUMNS, sizeof POSE_COLUMNS);
    for (size_t i = 0; i < layout.count; i++)
        log->columns[POSE_CELLS + i] =
            (CsvColumn){layout.robot->sensors[layout.sensors[i]].name, "m", ranges_optional};
    log->csv = csv_open(path, log->columns, POSE_CELLS + layout.count, error);
    return log->csv;
}

bool reading_log_cells(Csv *csv, size_t count, Cell *cells, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!text_blank_cell(csv_text(csv, i), &cells[i]) &&
            !csv_number(csv, i, &cells[i].number, error))
            return false;
    return isfinite(cells[0].number) ||
           csv_fail(csv, 0, error, "this row has no time; give 't' in seconds");
}

CsvStatus reading_log_next(ReadingLog *log, Sample *sample, Error *error) {
    CsvStatus status = csv_next(log->csv, error);
    if (status != CSV_ROW)
        return status;
    if (!reading_log_cells(log->csv, POSE_CELLS + log->layout.count, log->cells, error))
        return CSV_FAILED;
    text_cells_sample(&log->layout, log->cells, sample);
    return CSV_ROW;
}

void reading_log_close(ReadingLog *log) {
    csv_close(log->csv);
}

void fused_log_write_header(FILE *output, const TextLayout *layout) {
    for (size_t i = 0; i < POSE_CELLS; i++)
        fprintf(output, "%s%s", i ? "," : "", POSE_COLUMNS[i].name);
    for (size_t i = 0; i < layout->count; i++) {
        const char *name = layout->robot->sensors[layout->sensors[i]].name;
        char source[NAME_SIZE + 8];
        snprintf(source, sizeof source, "%s_source", name);
        fputc(',', output);
        csv_write_text(output, name);
        fputc(',', output);
        csv_write_text(output, source);
    }
    if (layout->robot->localize)
        fputs(",position_sigma,yaw_sigma", output);
    fputc('\n', output);
}

void fused_log_write_row(FILE *output, const TextLayout *layout, WrittenPose pose,
                         const Result *result) {
    const double numbers[POSE_CELLS] = {result->time,    pose.position.x, pose.position.y,
                                        pose.position.z, pose.degrees.x,  pose.degrees.y,
                                        pose.degrees.z};
    char row[(MOST_CELLS + 2) * (NUMBER_TEXT_SIZE + 10)], *end = row;
    for (size_t i = 0; i < POSE_CELLS; i++) {
        end += text_from_number(numbers[i], 3, 6, end);
        *end++ = ',';
    }
    for (size_t i = 0; i < layout->count; i++) {
        const FusedReading *reading = result_reading(result, layout->sensors[i]);
        if (reading)
            end += text_write_range(reading->fused.range, end);
        else
            *end++ = '-';
        *end++ = ',';
        end = stpcpy(end, reading ? SOURCE_NAMES[reading->fused.source] : "-");
        *end++ = ',';
    }
    const double sigmas[] = {result->uncertainty.position, result->uncertainty.heading / DEGREE};
    for (size_t i = 0; layout->robot->localize && i < 2; i++) {
        end += text_from_number(result->placed ? sigmas[i] : NAN, 3, 3, end);
        *end++ = ',';
    }
    end[-1] = '\n';
    fwrite(row, 1, (size_t)(end - row), output);
}
