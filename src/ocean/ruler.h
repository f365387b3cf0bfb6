// The coordinates of a grid's nodes along one of its sides. They rise or fall, evenly or not.
#ifndef GHOSTPOOL_OCEAN_RULER_H
#define GHOSTPOOL_OCEAN_RULER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count; // at least 1
    double *values;
} Ruler;

// The values of each are the caller's to free.
Ruler ruler_even(size_t count, double first, double step);
Ruler ruler_copy(const Ruler *axis);

// Finite, and strictly rising or falling.
bool ruler_is_ordered(const Ruler *axis);

// Between a coordinate and a node's number, which may have a fraction. Beyond its ends the axis
// goes on at its first or last step. With one node, that is everywhere.
double ruler_index(const Ruler *axis, double value);
double ruler_value(const Ruler *axis, double index);

#endif
