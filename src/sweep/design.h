// The runs of a sweep: every seed at every combination of the parameters' values.
#ifndef GHOSTPOOL_SWEEP_DESIGN_H
#define GHOSTPOOL_SWEEP_DESIGN_H

#include "base/error.h"

#include <stddef.h>

enum { MOST_PARAMETERS = 7, MOST_RUNS = 100000 };

typedef struct {
    char *text;    // YAML, on one line
    char *label;   // as a person reads it
    char *setting; // "PATH=TEXT"
    double number; // NaN if it is not one
} AxisValue;

typedef struct {
    char *path; // into the scene; see scene/setting.h
    size_t count, capacity;
    AxisValue *values;
} SweepAxis;

// A zeroed one has no parameter. It has runs once its seeds are set.
typedef struct {
    size_t count;                        // of parameters
    SweepAxis axes[MOST_PARAMETERS + 1]; // the seeds follow the parameters, and change fastest
} Design;

// VALUES is YAML values and ranges, between commas: "1,2.5", "0..1:0.25", "1..5", "[0,1],[1,0]".
// Both fail with ERROR_INPUT. The seeds come last, and a lone number N is 1..N.
bool design_add_parameter(Design *design, const char *path_and_values, Error *error);
bool design_set_seeds(Design *design, const char *values, Error *error);
void design_clear(Design *design);

size_t design_run_count(const Design *design);
// How many runs in a row have the same value on an axis.
size_t design_stride(const Design *design, size_t axis);
size_t design_index(const Design *design, size_t axis, size_t run);
const AxisValue *design_value(const Design *design, size_t axis, size_t run);

#endif
