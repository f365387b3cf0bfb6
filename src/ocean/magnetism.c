#include "ocean/magnetism.h"

static const double PERMEABILITY_OVER_4_PI = 1e-7, NEAREST = 0.05;

Vec3 earth_field_at(GeoPoint place) {
    const double g10 = -29404.8e-9, g11 = -1450.9e-9, h11 = 4652.5e-9;
    double sine = sin(place.latitude), cosine = cos(place.latitude);
    double tilt = g11 * cos(place.longitude) + h11 * sin(place.longitude);
    return (Vec3){tilt * sine - g10 * cosine,
                  g11 * sin(place.longitude) - h11 * cos(place.longitude),
                  -2 * (g10 * sine + tilt * cosine)};
}

// The integral of a point's field along a line, as far as `along` from the nearest place on it.
static Vec3 line_integral(Vec3 moment, Vec3 axis, Vec3 aside, double along) {
    double gap = vec_dot(aside, aside), range = sqrt(gap + along * along);
    double cube = range * range * range, square = along * along;
    double side = vec_dot(moment, aside), end = vec_dot(moment, axis);
    double of_aside = side * along * (2 * square + 3 * gap) / (gap * gap * cube) - end / cube;
    double of_axis = end * square * along / (gap * cube) - side / cube;
    return vec_along(vec_along(vec_scale(aside, of_aside), axis, of_axis), moment,
                     -along / (gap * range));
}

// No shorter than NEAREST; `instead` is a direction for one with none.
static Vec3 kept_off(Vec3 offset, Vec3 instead) {
    double length = vec_length(offset);
    return length >= NEAREST ? offset
                             : vec_scale(vec_unit(length > 1e-9 ? offset : instead), NEAREST);
}

Vec3 dipole_field(const Dipole *dipole, Vec3 at) {
    Vec3 offset = vec_sub(at, dipole->from), moment = dipole->moment;
    double length = vec_distance(dipole->from, dipole->to);
    if (length == 0) {
        offset = kept_off(offset, (Vec3){0, 0, -1});
        double square = vec_dot(offset, offset);
        return vec_scale(vec_sub(vec_scale(offset, 3 * vec_dot(moment, offset) / square), moment),
                         PERMEABILITY_OVER_4_PI / (square * sqrt(square)));
    }
    Vec3 axis = vec_unit(vec_sub(dipole->to, dipole->from));
    double along = vec_dot(offset, axis);
    Vec3 aside = kept_off(vec_along(offset, axis, -along),
                          vec_cross(axis, fabs(axis.z) < 0.5 ? (Vec3){0, 0, 1} : (Vec3){1, 0, 0}));
    return vec_scale(vec_sub(line_integral(moment, axis, aside, along),
                             line_integral(moment, axis, aside, along - length)),
                     PERMEABILITY_OVER_4_PI);
}
