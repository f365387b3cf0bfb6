#ifndef GHOSTPOOL_SCENE_READ_ACTUATORS_H
#define GHOSTPOOL_SCENE_READ_ACTUATORS_H

#include "scene/fields.h"
#include "vehicle/model.h"

// For the figures of a vehicle file.
#define A_FIGURE ((Span){-1e12, 1e12})
#define AN_AMOUNT ((Span){0, 1e12})
#define ABOVE_ZERO ((Span){1e-12, 1e12})
#define ON_BOARD ((Span){-1000, 1000})

// Reads the file's `actuators`, for water of this density. It complains as in yaml.h.
void read_actuators(Yaml *yaml, double density, VehicleModel *model);

#endif
