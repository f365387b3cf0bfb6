// A navigation sensor's reading as a row of a table: in the scene's frame, with angles in degrees.
#ifndef GHOSTPOOL_REPORT_NAVIGATION_CELLS_H
#define GHOSTPOOL_REPORT_NAVIGATION_CELLS_H

#include "record/recording.h"
#include "report/cells.h"

// What names its table, and that table's columns.
typedef struct {
    char robot[NAME_SIZE], part[NAME_SIZE];
    const char *columns;
} NavigationTable;

// False if the record is not a reading of a kind that this version knows.
bool navigation_table_of(const Record *record, NavigationTable *table);
void cells_navigation(FILE *output, Frame frame, const Record *record);

#endif
