// What `check` says of sensors, on real robots and vehicles alike. Calibrations must be loaded.
#ifndef GHOSTPOOL_CLI_CHECK_DEVICES_H
#define GHOSTPOOL_CLI_CHECK_DEVICES_H

#include "scene/scene.h"

#include <jansson.h>

// A new list of the beams and then the devices of one entry under `robots`.
json_t *json_sensors(const Scene *scene, size_t entry);

// A line with the texts of a list, or the names of its objects.
void print_names(const char *title, const json_t *list);

// Adds the lists `cameras`, `modems`, `sonars` and `instruments`.
void check_devices_json(const Scene *scene, json_t *whole);
void check_devices_print(const Scene *scene);

#endif
