#include "ocean/grids/netcdf_file.h"

#include "base/text.h"
#include "ocean/grids/hdf5_links.h"
#include "ocean/grids/netcdf_classic.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

NetcdfLibrary netcdf;

bool netcdf_refuse(int status, Error *error) {
    return FAIL(error, ERROR_INPUT, "is damaged or cut short (%s); copy or export it again",
                netcdf.nc_strerror(status));
}

bool variable_by_number(int file, int id, Variable *variable) {
    *variable = (Variable){.file = file, .id = id};
    int dimensions[MOST_DIMENSIONS];
    if (netcdf.nc_inq_varname(file, id, variable->name) != NC_NOERR)
        return false;
    netcdf.nc_inq_vartype(file, id, &variable->type);
    netcdf.nc_inq_varndims(file, id, &variable->rank);
    if (variable->rank <= MOST_DIMENSIONS &&
        netcdf.nc_inq_vardimid(file, id, dimensions) == NC_NOERR)
        for (int i = 0; i < variable->rank; i++)
            netcdf.nc_inq_dim(file, dimensions[i], variable->dimensions[i], &variable->lengths[i]);
    return true;
}

bool variable_by_name(int file, const char *name, Variable *variable) {
    int id = 0;
    return netcdf.nc_inq_varid(file, name, &id) == NC_NOERR &&
           variable_by_number(file, id, variable);
}

const char *attribute_text(const Variable *variable, const char *name, Attribute *room) {
    nc_type type = NC_NAT;
    size_t length = 0;
    char *string = NULL;
    room->text[0] = 0;
    netcdf.nc_inq_att(variable->file, variable->id, name, &type, &length);
    if (type == NC_CHAR && length < sizeof room->text &&
        netcdf.nc_get_att_text(variable->file, variable->id, name, room->text) == NC_NOERR) {
        room->text[length] = 0;
    } else if (type == NC_STRING && length == 1 &&
               netcdf.nc_get_att_string(variable->file, variable->id, name, &string) == NC_NOERR) {
        snprintf(room->text, sizeof room->text, "%s", string ? string : "");
        netcdf.nc_free_string(1, &string);
    }
    return text_trim(room->text);
}

size_t attribute_numbers(const Variable *variable, const char *name, double *numbers, size_t most) {
    nc_type type = NC_NAT;
    size_t length = 0;
    netcdf.nc_inq_att(variable->file, variable->id, name, &type, &length);
    if (type == NC_CHAR || type == NC_STRING) // a number that was stored as text
        return text_to_number(attribute_text(variable, name, &(Attribute){0}), numbers);
    return length > 0 && length <= most &&
                   netcdf.nc_get_att_double(variable->file, variable->id, name, numbers) == NC_NOERR
               ? length
               : 0;
}

double attribute_number(const Variable *variable, const char *name, double otherwise) {
    double number = 0;
    return attribute_numbers(variable, name, &number, 1) ? number : otherwise;
}

bool netcdf_file_open(const char *path, int *file, Error *error) {
    const char *libraries[] = {"libnetcdf.so", "libnetcdf.so.19", "libnetcdf.so.22", NULL};
    if (!load_on_demand("libnetcdf-dev", libraries,
                        (const char *[]){NETCDF_FUNCTIONS(DEMAND_NAME) NULL}, &netcdf, error) ||
        !netcdf_classic_is_whole(path, error) || !hdf5_stands_alone(libraries, path, error))
        return false;
    char *whole = realpath(path, NULL); // so that the library cannot take it for a URL
    int status = whole ? netcdf.nc_open(whole, NC_NOWRITE, file) : errno;
    free(whole);
    return status == NC_NOERR || netcdf_refuse(status, error);
}
