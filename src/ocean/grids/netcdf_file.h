// libnetcdf, loaded on demand, and plain questions about an open file.
#ifndef GHOSTPOOL_OCEAN_GRIDS_NETCDF_FILE_H
#define GHOSTPOOL_OCEAN_GRIDS_NETCDF_FILE_H

#include "ocean/grids/on_demand.h"

#include <netcdf.h>

// clang-format off
#define NETCDF_FUNCTIONS(X) \
    X(nc_open) X(nc_close) X(nc_strerror) X(nc_inq_varid) X(nc_inq_varname) X(nc_inq_vartype) \
    X(nc_inq_varndims) X(nc_inq_vardimid) X(nc_inq_dim) X(nc_inq_att) X(nc_inq_var_chunking) \
    X(nc_get_att_text) X(nc_get_att_string) X(nc_free_string) X(nc_get_att_double) \
    X(nc_get_var_double) X(nc_get_vara_double)
// clang-format on

typedef struct {
    NETCDF_FUNCTIONS(DEMAND_MEMBER)
} NetcdfLibrary;
extern NetcdfLibrary netcdf; // filled by netcdf_file_open

enum { MOST_DIMENSIONS = 8 };

typedef struct {
    int file, id;
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int rank; // the dimensions are set only if there are no more than MOST_DIMENSIONS
    size_t lengths[MOST_DIMENSIONS];
    char dimensions[MOST_DIMENSIONS][NC_MAX_NAME + 1];
} Variable;

// Fails as in grid_file.h, also if it is cut short. The caller closes it with nc_close.
bool netcdf_file_open(const char *path, int *file, Error *error);
// Sets the error from a status that is not NC_NOERR, and is false.
bool netcdf_refuse(int status, Error *error);

// Each is false if there is none.
bool variable_by_number(int file, int id, Variable *variable);
bool variable_by_name(int file, const char *name, Variable *variable);

typedef struct {
    char text[4096];
} Attribute;

// Empty if it is absent or too long.
const char *attribute_text(const Variable *variable, const char *name, Attribute *room);
// Returns how many there are, or 0 if there are more than `most`.
size_t attribute_numbers(const Variable *variable, const char *name, double *numbers, size_t most);
double attribute_number(const Variable *variable, const char *name, double otherwise);

#endif
