// A vehicle on its own, for tests.
#ifndef GHOSTPOOL_TESTS_CRAFT_H
#define GHOSTPOOL_TESTS_CRAFT_H

#include "support/suite.h"
#include "vehicle/helm.h"

typedef struct {
    VehicleModel model;
    VehicleState state;
    Ambient ambient;
    double step;
} Craft;

// `source` is a built-in vehicle's name, or the text of a file. It starts at rest in still water.
Craft craft_new(const char *source, double depth);

// The value is as people write it.
void craft_set(Craft *craft, const char *input, double value);
void craft_run(Craft *craft, double seconds);

Vec3 craft_velocity(const Craft *craft); // in the world
Vec3 craft_rpy(const Craft *craft);

// A ball with no drag or righting moment, to which a test adds keys.
#define BALL "format: 1\nhull: {radius: 0.2}\nmass: 10\ninertia: [1, 2, 3]\n"
#define NEUTRAL_BALL BALL "buoyancy: {net: 0}\n"

#endif
