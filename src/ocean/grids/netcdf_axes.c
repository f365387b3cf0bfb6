#include "ocean/grids/netcdf_axes.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool starts(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

static bool is_in_degrees(const Variable *coordinate, const char *side, const char *name) {
    Attribute room;
    const char *units = attribute_text(coordinate, "units", &room);
    if (starts(units, "degree") && starts(units + 6 + strspn(units + 6, "s_ "), side))
        return true;
    return (!units[0] || starts(units, "deg")) &&
           (starts(coordinate->name, name) ||
            starts(attribute_text(coordinate, "standard_name", &room), name));
}

static Role role_of(const Variable *coordinate) {
    Attribute room, other;
    const char *axis = attribute_text(coordinate, "axis", &room), *name = coordinate->name;
    const char *standard = attribute_text(coordinate, "standard_name", &other);
    if (starts(axis, "X") || is_in_degrees(coordinate, "e", "lon") || !strcasecmp(name, "x") ||
        starts(standard, "projection_x") || starts(name, "east"))
        return ROLE_COLUMN;
    if (starts(axis, "Y") || is_in_degrees(coordinate, "n", "lat") || !strcasecmp(name, "y") ||
        starts(standard, "projection_y") || starts(name, "north"))
        return ROLE_ROW;
    if (starts(axis, "T") || strcasestr(name, "time") ||
        strstr(attribute_text(coordinate, "units", &other), " since "))
        return ROLE_TIME;
    return starts(axis, "Z") || starts(name, "dep") || starts(name, "lev") || starts(name, "z") ||
                   attribute_text(coordinate, "positive", &other)[0]
               ? ROLE_DEPTH
               : ROLES;
}

bool netcdf_refuse_curvilinear(int file, Error *error) {
    Variable variable;
    for (int id = 0; variable_by_number(file, id, &variable); id++)
        if (variable.rank >= 2 && is_in_degrees(&variable, "n", "lat"))
            return FAIL(error, ERROR_INPUT,
                        "is a curvilinear grid: '%s' varies along both rows and columns; put it on "
                        "a regular grid first, as with 'cdo remapbil'",
                        variable.name);
    return true;
}

// Its namesake, or else any list along it that has a role.
static bool find_coordinate(int file, const char *dimension, Variable *coordinate) {
    if (variable_by_name(file, dimension, coordinate) && coordinate->rank == 1 &&
        strcmp(coordinate->dimensions[0], dimension) == 0)
        return true;
    for (int id = 0; variable_by_number(file, id, coordinate); id++)
        if (coordinate->rank == 1 && strcmp(coordinate->dimensions[0], dimension) == 0 &&
            role_of(coordinate) < ROLES)
            return true;
    return false;
}

static bool find_unit(const Variable *coordinate, Role role, GridFile *file, Unit *unit,
                      Error *error) {
    Attribute room;
    const char *units = attribute_text(coordinate, "units", &room);
    *unit = (Unit){1, 0};
    if (role == ROLE_TIME)
        return unit_of_time(units, unit) || coordinate->lengths[0] == 1 ||
               FAIL(error, ERROR_INPUT,
                    "has '%s' in the unknown unit '%s'; use one such as 'hours since 2000-01-01'",
                    coordinate->name, units);
    if (is_in_degrees(coordinate, "e", "lon") || is_in_degrees(coordinate, "n", "lat")) {
        file->crs = file->crs ? file->crs : string_copy(CRS_DEGREES);
        return true;
    }
    if (role != ROLE_DEPTH && starts(units, "deg"))
        return netcdf_refuse_curvilinear(coordinate->file, error);
    if (units[0] && !unit_find(QUANTITY_SEABED, units, unit))
        return FAIL(error, ERROR_INPUT, "has '%s' in the unknown unit '%s'; use %s%s",
                    coordinate->name, units,
                    role == ROLE_DEPTH ? "" : "degrees_north, degrees_east, ",
                    unit_examples(QUANTITY_SEABED));
    if (role != ROLE_DEPTH) {
        file->metres_per_unit = units[0] ? unit->factor : 0;
        unit->factor = 1;
    } else if (starts(attribute_text(coordinate, "standard_name", &room), "ocean_s")) {
        return FAIL(error, ERROR_INPUT,
                    "has levels that follow the terrain; put it on depths first");
    } else if (starts(attribute_text(coordinate, "positive", &room), "up")) {
        unit->factor = -unit->factor;
    }
    return true;
}

static bool read_axis(const Variable *coordinate, Role role, GridFile *file, Error *error) {
    Ruler *axis = (Ruler *[]){&file->columns, &file->rows, &file->depths, &file->times}[role];
    size_t count = coordinate->lengths[0];
    Unit unit;
    if (count == 0 || count > LONGEST_AXIS)
        return FAIL(error, ERROR_INPUT, "has %zu values of '%s'; there must be 1 to %d", count,
                    coordinate->name, LONGEST_AXIS);
    if (!find_unit(coordinate, role, file, &unit, error))
        return false;
    *axis = ruler_even(count, 0, 0);
    int status = netcdf.nc_get_var_double(coordinate->file, coordinate->id, axis->values);
    if (status != NC_NOERR)
        return netcdf_refuse(status, error);
    double scale = attribute_number(coordinate, "scale_factor", 1), sum = 0;
    double offset = attribute_number(coordinate, "add_offset", 0);
    for (size_t i = 0; i < count; i++)
        sum += axis->values[i] = (axis->values[i] * scale + offset) * unit.factor + unit.offset;
    // Heights that do not say that they are.
    for (size_t i = 0; role == ROLE_DEPTH && sum < 0 && i < count; i++)
        axis->values[i] = -axis->values[i];
    return true;
}

static char *describe_mapping(const Variable *mapping, const char *kind) {
    bool is_polar = strcmp(kind, "polar_stereographic") == 0;
    if (!is_polar && strcmp(kind, "transverse_mercator") != 0)
        return NULL;
    double pole = attribute_number(mapping, "latitude_of_projection_origin", 0);
    double radius = attribute_number(mapping, "earth_radius", 0);
    double major = attribute_number(mapping, "semi_major_axis", radius > 0 ? radius : 6378137);
    double flatness =
        attribute_number(mapping, "inverse_flattening", radius > 0 ? 0 : 298.257223563);
    return string_format(
        "+proj=%s +lat_0=%.17g +lat_ts=%.17g +lon_0=%.17g +k_0=%.17g +x_0=%.17g +y_0=%.17g "
        "+a=%.17g +b=%.17g",
        is_polar ? "stere" : "tmerc", pole, attribute_number(mapping, "standard_parallel", pole),
        attribute_number(mapping,
                         is_polar ? "straight_vertical_longitude_from_pole"
                                  : "longitude_of_central_meridian",
                         0),
        attribute_number(
            mapping,
            is_polar ? "scale_factor_at_projection_origin" : "scale_factor_at_central_meridian", 1),
        attribute_number(mapping, "false_easting", 0),
        attribute_number(mapping, "false_northing", 0), major,
        attribute_number(mapping, "semi_minor_axis",
                         flatness > 0 ? major - major / flatness : major));
}

static bool read_mapping(const Variable *variable, GridFile *file, Error *error) {
    static const char *const WHOLE[] = {"crs_wkt",   "spatial_ref",  "esri_pe_string", "proj4",
                                        "proj4text", "proj4_string", "epsg_code"};
    Attribute room;
    Variable mapping;
    if (!variable_by_name(variable->file, attribute_text(variable, "grid_mapping", &room),
                          &mapping))
        return file->crs || netcdf_refuse_curvilinear(variable->file, error);
    if (starts(attribute_text(&mapping, "grid_mapping_name", &room), "rotated"))
        return FAIL(error, ERROR_INPUT,
                    "is a curvilinear grid about a rotated pole; put it on a regular grid first");
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(WHOLE) && !text[0]; i++)
        text = attribute_text(&mapping, WHOLE[i], &room);
    if (strstr(text, "VERT"))
        file->height_system = string_copy(text);
    // Degrees on another datum can be hundreds of metres from those of WGS 84.
    bool has_own_datum = (starts(text, "GEOG") || starts(text, "COMP")) && !strstr(text, "PROJC") &&
                         !strstr(text, "\"WGS 84") && !strstr(text, "WGS_1984");
    if (text[0] && (!file->crs || has_own_datum)) {
        free(file->crs);
        file->crs = string_copy(text);
    }
    if (!file->crs)
        file->crs =
            describe_mapping(&mapping, attribute_text(&mapping, "grid_mapping_name", &room));
    return true;
}

bool netcdf_read_axes(const Variable *variable, GridFile *file, int places[ROLES], Error *error) {
    for (Role role = 0; role < ROLES; role++)
        places[role] = -1;
    for (int i = 0; i < variable->rank && variable->rank <= MOST_DIMENSIONS; i++) {
        Variable coordinate;
        Role role = find_coordinate(variable->file, variable->dimensions[i], &coordinate)
                        ? role_of(&coordinate)
                        : ROLES;
        if (role < ROLES && places[role] < 0) {
            places[role] = i;
            if (!read_axis(&coordinate, role, file, error))
                return false;
        } else if (variable->lengths[i] != 1) {
            return netcdf_refuse_curvilinear(variable->file, error) &&
                   FAIL(error, ERROR_INPUT,
                        "gives no coordinates for the dimension '%s' of '%s'; it must be latitude, "
                        "longitude, x, y, depth or time",
                        variable->dimensions[i], variable->name);
        }
    }
    if (places[ROLE_COLUMN] < 0 || places[ROLE_ROW] < 0)
        return FAIL(error, ERROR_INPUT,
                    "has '%s' on no grid; it needs latitude and longitude, or y and x",
                    variable->name);
    return read_mapping(variable, file, error);
}
