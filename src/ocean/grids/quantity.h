// What grids hold, and the names, units and dates by which files tell of it.
#ifndef GHOSTPOOL_OCEAN_GRIDS_QUANTITY_H
#define GHOSTPOOL_OCEAN_GRIDS_QUANTITY_H

#include <stdbool.h>

// The first five are in the order of FieldKind.
typedef enum {
    QUANTITY_TEMPERATURE,
    QUANTITY_SALINITY,
    QUANTITY_NORTHWARD,
    QUANTITY_EASTWARD,
    QUANTITY_UPWARD,
    QUANTITY_SEABED,
    QUANTITY_ICE,
    QUANTITIES,
} Quantity;
extern const char *const QUANTITY_NAMES[];

// Which way a height counts.
typedef enum { SENSE_UP, SENSE_DOWN, SENSE_UNKNOWN } Sense;

// How well a variable fits: more by its CF standard name than by its own, and 0 for not at all.
int quantity_fit(Quantity quantity, const char *standard_name, const char *name);
// Whether it is of a current along a grid's x or y.
bool name_is_along_axes(const char *standard_name);

// What a name such as "elevation" suggests.
Sense sense_of_name(const char *name);

// A value times the factor, plus the offset, is in metres, °C, practical salinity or m/s.
typedef struct {
    double factor, offset;
} Unit;

bool unit_find(Quantity quantity, const char *text, Unit *unit);
// Those that it knows, for a message.
const char *unit_examples(Quantity quantity);

// Reads "2023-10-31", perhaps with a time and a zone, as seconds since 1970.
bool date_parse(const char *text, double *seconds);
// Reads "hours since 2000-01-01", as the unit that gives such seconds.
bool unit_of_time(const char *text, Unit *unit);

#endif
