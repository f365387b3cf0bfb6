// Numbers as spreadsheets and loggers spell them. Private to the CSV reader.
#ifndef GHOSTPOOL_PROTOCOLS_CSV_NUMBER_H
#define GHOSTPOOL_PROTOCOLS_CSV_NUMBER_H

#include <stdbool.h>

typedef struct {
    double value;
    char decimal_mark; // '.' or ',', or 0 if it has none
    bool ambiguous;    // as in 1,234: the mark was read as decimal, but could group thousands
} CsvNumber;

// Reads the whole of a trimmed text: either decimal mark, thousands in groups of three, an
// exponent, a Unicode minus, and the usual names for NaN and infinity.
bool csv_number_parse(const char *text, CsvNumber *number);

#endif
