// What a variable's dimensions are, by the CF conventions and by custom.
#ifndef GHOSTPOOL_OCEAN_GRIDS_NETCDF_AXES_H
#define GHOSTPOOL_OCEAN_GRIDS_NETCDF_AXES_H

#include "ocean/grids/grid_file.h"
#include "ocean/grids/netcdf_file.h"

typedef enum { ROLE_COLUMN, ROLE_ROW, ROLE_DEPTH, ROLE_TIME, ROLES } Role;

// Sets the file's axes and its system. For each role, `places` gets its dimension's number, or -1.
bool netcdf_read_axes(const Variable *variable, GridFile *file, int places[ROLES], Error *error);

// Fails if the file's latitudes are a table, not a list.
bool netcdf_refuse_curvilinear(int file, Error *error);

#endif
