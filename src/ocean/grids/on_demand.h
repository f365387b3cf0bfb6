// Libraries that are loaded only when a scene needs them, since each brings dozens of others.
#ifndef GHOSTPOOL_OCEAN_GRIDS_ON_DEMAND_H
#define GHOSTPOOL_OCEAN_GRIDS_ON_DEMAND_H

#include "base/error.h"

#include <stddef.h>

// From a list of functions: a struct's members that point to them, and their names in that order.
#define DEMAND_MEMBER(name) __typeof__(name) *(name);
#define DEMAND_NAME(name) #name,

// Fills `table` from the first of the files that loads, unless it is filled already. Both lists end
// with NULL. Fails with ERROR_INPUT, naming Debian's package.
bool load_on_demand(const char *package, const char *const *files, const char *const *functions,
                    void *table, Error *error);

#endif
