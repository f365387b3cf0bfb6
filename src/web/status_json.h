// A server's status as JSON, the same for `status --json` and for the page.
#ifndef GHOSTPOOL_WEB_STATUS_JSON_H
#define GHOSTPOOL_WEB_STATUS_JSON_H

#include "ghostpool.pb-c.h"

#include <jansson.h>
#include <stdbool.h>

// Whether it has every part that the functions here read.
bool status_is_whole(const Gpool__Status *status);

const char *world_state_name(const Gpool__WorldStatus *world);

// Each returns one reference.
json_t *json_worlds(const Gpool__Status *status);
json_t *json_status(const Gpool__Status *status);

#endif
