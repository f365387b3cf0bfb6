// Cuts a text into CSV records, and a record into cells. Private to the CSV reader.
#ifndef GHOSTPOOL_PROTOCOLS_CSV_RECORD_H
#define GHOSTPOOL_PROTOCOLS_CSV_RECORD_H

#include "base/text_file.h"
#include "protocols/csv.h"

enum { CSV_LONGEST_RECORD = 256 * 1024 }; // bytes

typedef struct {
    char *text;    // unquoted and trimmed
    size_t offset; // of its start in `raw`
} CsvCell;

// Zero it and set `file` to begin.
typedef struct {
    TextFile *file;
    const char *unread;
    size_t unread_size;
    bool after_return; // so a line feed that comes next is part of the same line end
    size_t lines_ended;

    size_t line; // on which this record starts
    size_t size;
    char raw[CSV_LONGEST_RECORD + 1];

    size_t count;  // of cells: at least 1
    size_t filled; // the count without the empty cells at the end
    CsvCell cells[CSV_LONGEST_RECORD + 1];
    char texts[CSV_LONGEST_RECORD + 1];
} CsvRecord;

// Reads a line into `raw`, or several if a quoted cell spans them. Any of `separators` starts a
// cell. It takes no input beyond the record's end.
CsvStatus csv_record_read(CsvRecord *record, const char *separators, Error *error);

// Fills the cells from `raw`. It may be done again with another separator.
void csv_record_split(CsvRecord *record, char separator);

// Sets an error at an offset in `raw`, and is false.
bool csv_record_fail(const CsvRecord *record, size_t offset, Error *error, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Like text_trim(), but also for no-break and zero-width spaces and DOS's end-of-file mark.
char *csv_trim(char *text);

#endif
