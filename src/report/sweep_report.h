// What a sweep came to. Both depend only on its results, not on where or in what order they ran.
#ifndef GHOSTPOOL_REPORT_SWEEP_REPORT_H
#define GHOSTPOOL_REPORT_SWEEP_REPORT_H

#include "sweep/sweep.h"

#include <stdio.h>

// CSV, with a row for each run.
void sweep_write_table(FILE *output, const Sweep *sweep);

// One HTML page, which has no script and loads nothing.
void sweep_write_page(FILE *page, const Sweep *sweep);

typedef struct {
    const char *name; // the sweep's own
    size_t figure;
} SweepColumn;

// The figures, in the order of the runs that first have them. The caller frees the array.
SweepColumn *sweep_columns(const Sweep *sweep, size_t *count);

#endif
