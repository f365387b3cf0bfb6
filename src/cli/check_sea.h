// The sea's part of `ghostpool check`.
#ifndef GHOSTPOOL_CLI_CHECK_SEA_H
#define GHOSTPOOL_CLI_CHECK_SEA_H

#include "world/world.h"

#include <jansson.h>

// Adds `terrain` and `ice`, each null where the scene has none.
void check_sea_json(const World *world, json_t *whole);
void check_sea_print(const World *world);

// To nine decimals, or null if it is not finite. The vector comes in the scene's frame.
json_t *json_measure(double number);
json_t *json_vector(Frame frame, Vec3 vector);

#endif
