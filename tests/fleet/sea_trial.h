// A scene's text as a running world.
#ifndef GHOSTPOOL_TESTS_FLEET_SEA_TRIAL_H
#define GHOSTPOOL_TESTS_FLEET_SEA_TRIAL_H

#include "support/suite.h"
#include "world/fleet.h"

// The text follows "format: 1", and its files are found in the scratch folder.
World *trial_world(double step, const char *format, ...) PRINTF_LIKE(2, 3);
void trial_run(World *world, double seconds);
void trial_end(World *world);

#endif
