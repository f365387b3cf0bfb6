#include "ocean/geography.h"

static const double EQUATOR_RADIUS = 6378137, ECCENTRICITY_SQUARED = 6.69437999014e-3;

// Axes fixed to the Earth, turned so that the origin's longitude is 0.
typedef struct {
    Vec3 foot, north, up;
} Tangent;

static Vec3 on_ellipsoid(double latitude, double longitude) {
    double sine = sin(latitude);
    double radius = EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
    return (Vec3){radius * cos(latitude) * cos(longitude), radius * cos(latitude) * sin(longitude),
                  radius * (1 - ECCENTRICITY_SQUARED) * sine};
}

static Tangent tangent_at(double latitude) {
    double sine = sin(latitude), cosine = cos(latitude);
    return (Tangent){on_ellipsoid(latitude, 0), {-sine, 0, cosine}, {cosine, 0, sine}};
}

Vec3 geo_to_local(GeoPoint origin, GeoPoint point) {
    Tangent plane = tangent_at(origin.latitude);
    Vec3 place = on_ellipsoid(point.latitude, point.longitude - origin.longitude);
    if (vec_dot(place, plane.up) < 0)
        return (Vec3){NAN, NAN, 0};
    return (Vec3){vec_dot(vec_sub(place, plane.foot), plane.north), place.y, 0};
}

// Stretched along its axis, the ellipsoid is a ball.
static Vec3 rounded(Vec3 v) {
    return (Vec3){v.x, v.y, v.z / sqrt(1 - ECCENTRICITY_SQUARED)};
}

GeoPoint geo_from_local(GeoPoint origin, Vec3 local) {
    Tangent plane = tangent_at(origin.latitude);
    Vec3 above = vec_along(plane.foot, plane.north, local.x);
    above.y = local.y;
    Vec3 from = rounded(above), up = rounded(plane.up);
    double b = vec_dot(from, up), c = vec_dot(from, from) - EQUATOR_RADIUS * EQUATOR_RADIUS;
    Vec3 place = vec_along(above, plane.up, -c / (b + sqrt(b * b - vec_dot(up, up) * c)));
    return (GeoPoint){atan2(place.z, (1 - ECCENTRICITY_SQUARED) * hypot(place.x, place.y)),
                      angle_wrap(origin.longitude + atan2(place.y, place.x))};
}
