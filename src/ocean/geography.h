// Between latitude and longitude on WGS 84 and metres north and east of an origin, on the plane
// that touches the Earth there. A world is flat, so depths stay as they are.
#ifndef GHOSTPOOL_OCEAN_GEOGRAPHY_H
#define GHOSTPOOL_OCEAN_GEOGRAPHY_H

#include "base/maths.h"

typedef struct {
    double latitude, longitude; // radians
} GeoPoint;

// The result's z is 0. A point on the far side of the Earth gives NaN.
Vec3 geo_to_local(GeoPoint origin, GeoPoint point);

// The longitude is between -PI and PI.
GeoPoint geo_from_local(GeoPoint origin, Vec3 local);

#endif
