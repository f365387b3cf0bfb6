// What `check` says of a scene's virtual vehicles.
#ifndef GHOSTPOOL_CLI_CHECK_FLEET_H
#define GHOSTPOOL_CLI_CHECK_FLEET_H

#include "world/world.h"

#include <jansson.h>

// A new list, with an item for each group.
json_t *json_vehicles(const World *world);
void print_vehicles(const World *world);

// Of the first few that start inside something.
void warn_of_overlaps(const World *world);

#endif
