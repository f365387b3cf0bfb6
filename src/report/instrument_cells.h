// A navigation sensor's, a CTD's or a magnetometer's reading as a row of a table: in the scene's
// frame, with angles in degrees and fields in nanotesla.
#ifndef GHOSTPOOL_REPORT_INSTRUMENT_CELLS_H
#define GHOSTPOOL_REPORT_INSTRUMENT_CELLS_H

#include "record/recording.h"
#include "report/cells.h"

// What names its table, and that table's columns.
typedef struct {
    char robot[NAME_SIZE], part[NAME_SIZE];
    const char *columns;
} InstrumentTable;

// False if the record is not a reading of a kind that this version knows.
bool instrument_table_of(const Record *record, InstrumentTable *table);
// For a record that has a table.
void cells_instrument(FILE *output, Frame frame, const Record *record);

#endif
