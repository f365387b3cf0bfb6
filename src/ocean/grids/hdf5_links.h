// NetCDF-4 is HDF5, in which a file can take its values from any other on the computer.
#ifndef GHOSTPOOL_OCEAN_GRIDS_HDF5_LINKS_H
#define GHOSTPOOL_OCEAN_GRIDS_HDF5_LINKS_H

#include "base/error.h"

// Fails, as in grid_file.h, if this one does. What is not HDF5 passes. `libraries` are the names of
// libnetcdf, through which its own libhdf5 is found.
bool hdf5_stands_alone(const char *const *libraries, const char *path, Error *error);

#endif
