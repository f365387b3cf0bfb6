// One quantity of the water on a grid in space and time. Once filled it never changes, and is
// shared by counting references.
#ifndef GHOSTPOOL_OCEAN_FIELD_H
#define GHOSTPOOL_OCEAN_FIELD_H

#include "base/maths.h"
#include "ocean/ruler.h"

#include <stdatomic.h>

typedef enum {
    FIELD_TEMPERATURE, // °C
    FIELD_SALINITY,
    FIELD_NORTHWARD, // m/s
    FIELD_EASTWARD,
    FIELD_DOWNWARD,
    FIELD_KINDS,
} FieldKind;

// Why there is no value; in order of how much is missing.
typedef enum {
    GAP_NONE,
    GAP_TIME,    // before the first time or after the last, whose value is given
    GAP_DEEP,    // below the deepest value of this place, or well above the first; that is given
    GAP_EMPTY,   // on land, or where the file holds only fill
    GAP_OUTSIDE, // beyond the grid's sides
} Gap;

enum { WARP_NODES = 129 };

// A grid's own coordinates at evenly spaced places north and east.
typedef struct {
    Vec3 low, step;
    double rows[WARP_NODES][WARP_NODES], columns[WARP_NODES][WARP_NODES];
} Warp;

// It owns all that it points to. Along an axis with one node it is the same everywhere.
typedef struct {
    atomic_int references;
    Ruler times, depths; // seconds and metres
    Ruler rows, columns; // metres north and east, unless there is a warp
    Warp *warp;
    float *values; // the last axis changes fastest; NaN for no data
} SeaField;

SeaField *sea_field_retain(SeaField *field); // these accept NULL
void sea_field_release(SeaField *field);

// Linear between nodes, and good for half a cell beyond the outermost. It sets `value` for any gap
// up to GAP_DEEP.
Gap sea_field_sample(const SeaField *field, Vec3 at, double time, double *value);

#endif
