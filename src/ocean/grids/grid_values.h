// Reads a crop's values, and puts them in our units and our sense.
#ifndef GHOSTPOOL_OCEAN_GRIDS_GRID_VALUES_H
#define GHOSTPOOL_OCEAN_GRIDS_GRID_VALUES_H

#include "ocean/grids/crop.h"
#include "ocean/grids/grid.h"

// The grid has its times and depths, as the file orders them. Fails as in grid_file.h.
bool grid_read_values(const GridRequest *request, GridFile *file, const Crop *crop, Grid *grid,
                      Error *error);

#endif
