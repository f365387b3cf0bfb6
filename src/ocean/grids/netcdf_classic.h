// libnetcdf trusts the header of a classic file. It overruns its caller's buffer on a long name,
// allocates whatever a count says, and reads a missing end as zeros.
#ifndef GHOSTPOOL_OCEAN_GRIDS_NETCDF_CLASSIC_H
#define GHOSTPOOL_OCEAN_GRIDS_NETCDF_CLASSIC_H

#include "base/error.h"

// Whether the header is sound, and the file holds all that it declares. Fails as in grid_file.h.
// What is not classic NetCDF (CDF-1, 2 or 5) passes.
bool netcdf_classic_is_whole(const char *path, Error *error);

#endif
