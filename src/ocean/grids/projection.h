// Between a grid's own coordinates and metres north and east of a site's origin. PROJ is loaded
// only for a system other than WGS 84's degrees. One thread uses it at a time.
#ifndef GHOSTPOOL_OCEAN_GRIDS_PROJECTION_H
#define GHOSTPOOL_OCEAN_GRIDS_PROJECTION_H

#include "base/error.h"
#include "ocean/geography.h"

typedef struct Projection Projection;

typedef struct {
    double column, row; // such as longitude and latitude, or easting and northing
} MapPoint;

// `crs` is as in grid_file.h, or a UTM zone such as "UTM 33N". With `metres_per_unit` above 0, that
// is the coordinates' unit whatever the system's is. Fails as in grid_file.h.
Projection *projection_open(const char *crs, double metres_per_unit, GeoPoint origin, Error *error);
void projection_close(Projection *projection); // accepts NULL

bool projection_is_local(const Projection *projection);
bool projection_is_in_degrees(const Projection *projection);

// How a system counts heights. The unit is 0 if it has none, or is not known to PROJ.
typedef struct {
    double metres_per_unit;
    bool counts_down;
} HeightSystem;

HeightSystem projection_heights(const Projection *projection);
// Of a vertical or compound system.
HeightSystem height_system_named(const char *crs);

// A place that the system does not reach gives numbers that are not finite.
GeoPoint projection_to_geo(const Projection *projection, MapPoint point);
Vec3 projection_to_site(const Projection *projection, MapPoint point);
// A longitude comes within 180 degrees of `near`.
MapPoint projection_from_site(const Projection *projection, Vec3 at, double near);

#endif
