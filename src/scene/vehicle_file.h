// Vehicle files (docs/vehicles.md): those of vehicles/, which are built in, and people's own.
#ifndef GHOSTPOOL_SCENE_VEHICLE_FILE_H
#define GHOSTPOOL_SCENE_VEHICLE_FILE_H

#include "base/manifest.h"
#include "scene/built_in.h"
#include "vehicle/model.h"

enum { VEHICLE_FORMAT = 1 };

extern const BuiltIn BUILT_IN_VEHICLES[]; // ends with a NULL name

// The text of a built-in vehicle, or NULL.
const char *vehicle_built_in(const char *name);

// Each gives a prepared model for the caller to free(), or NULL with ERROR_INPUT.

// `name` is a built-in vehicle's, or a file's as the scene writes it. The file and its hull's mesh
// are read only through the manifest, so call this where meshes are loaded. With no manifest, only
// built-in vehicles are found.
VehicleModel *vehicle_load(Manifest *files, const char *name, Error *error);

// `name` starts its messages, and a hull's mesh is found beside it.
VehicleModel *vehicle_parse(Manifest *files, const char *name, const char *text, Error *error);

#endif
