// Finds a CSV file's header and the caller's columns in it. Private to the CSV reader.
#ifndef GHOSTPOOL_PROTOCOLS_CSV_HEADER_H
#define GHOSTPOOL_PROTOCOLS_CSV_HEADER_H

#include "protocols/csv_record.h"

#include <stdint.h>

#define CSV_ABSENT SIZE_MAX

typedef struct {
    const CsvColumn *columns;
    size_t column_count;
    size_t *places; // for each column, its cell or CSV_ABSENT; the caller allocates it
    char separator;
    size_t count, filled; // as in the header's record
} CsvHeader;

// Reads records up to and including the header, and fills in the places, separator and counts.
bool csv_header_find(CsvHeader *header, CsvRecord *record, Error *error);

// Whether a later record is a header too, as where files were joined, and then takes its order.
// That fails if it has other columns.
bool csv_header_is_repeated(const CsvHeader *header, const CsvRecord *record);
bool csv_header_replace(CsvHeader *header, const CsvRecord *record, Error *error);

// Whether a record only gives the columns' own units, or dashes for none.
bool csv_header_is_unit_row(const CsvHeader *header, const CsvRecord *record);

#endif
