// CSV as people save it, read row by row in constant memory. The reader finds the encoding, the
// separator (comma, semicolon, tab, or that of a `sep=` line) and the header, and passes over
// titles, `#` comments, empty rows, repeated headers and a row of units.
//
// Every failure is ERROR_INPUT and reads "FILE:LINE:COLUMN: what is wrong; what would be right",
// where COLUMN counts characters.
#ifndef GHOSTPOOL_PROTOCOLS_CSV_H
#define GHOSTPOOL_PROTOCOLS_CSV_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

typedef struct {
    const char *name; // a header may differ in case, or have a space or '-' for '_'
    const char *unit; // the one that a header may give in brackets: "m", "s", "deg"; or NULL
    bool optional;
} CsvColumn;

typedef enum { CSV_ROW, CSV_END, CSV_FAILED } CsvStatus;

typedef struct Csv Csv;

// Reads as far as the header; "-" is standard input. `columns` must outlive the reader, and a
// `column` below is an index into it. The result is the caller's to close, or NULL.
Csv *csv_open(const char *path, const CsvColumn *columns, size_t count, Error *error);
void csv_close(Csv *csv); // accepts NULL

bool csv_has(const Csv *csv, size_t column);

// Flushes `output` whenever more input is needed, so that results keep up with a live pipe.
void csv_flush_before_waiting(Csv *csv, FILE *output);

// Moves to the next row of data. One with too few or too many cells fails, and ends the reading.
CsvStatus csv_next(Csv *csv, Error *error);

// The cell, unquoted and trimmed, until the next row. It is "" for a column that the file lacks.
const char *csv_text(const Csv *csv, size_t column);

// The number may be NaN or infinite, if the cell says so. Fails for an empty or unreadable cell,
// and for one like 1,234 where the file does not show what the comma means.
bool csv_number(Csv *csv, size_t column, double *number, Error *error);

// Sets the caller's own error at a cell of this row, or of the header before the first row, and
// is false.
bool csv_fail(const Csv *csv, size_t column, Error *error, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Writes one cell, quoted if need be. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
void csv_write_text(FILE *output, const char *text);

#endif
