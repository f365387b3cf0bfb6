// A robot's readings from a CSV file, row by row, and fused readings to one.
#ifndef GHOSTPOOL_PROTOCOLS_READING_LOG_H
#define GHOSTPOOL_PROTOCOLS_READING_LOG_H

#include "protocols/csv.h"
#include "protocols/text_readings.h"

typedef struct {
    TextLayout layout;
    CsvColumn columns[MOST_CELLS];
    Csv *csv;
    Cell cells[MOST_CELLS]; // of the last row
} ReadingLog;

// Every `range` sensor needs a column, unless `ranges_optional`. The log must not move while it is
// open. Failures are as in csv.h.
bool reading_log_open(ReadingLog *log, const char *path, TextLayout layout, bool ranges_optional,
                      Error *error);
CsvStatus reading_log_next(ReadingLog *log, Sample *sample, Error *error);
void reading_log_close(ReadingLog *log);

// For a reader with columns of its own after these: the first `count` cells of the present row.
extern const CsvColumn POSE_COLUMNS[POSE_CELLS];
bool reading_log_cells(Csv *csv, size_t count, Cell *cells, Error *error);

void fused_log_write_header(FILE *output, const TextLayout *layout);
void fused_log_write_row(FILE *output, const TextLayout *layout, WrittenPose pose,
                         const Result *result);

#endif
