// Lists of six, in the order of Axis.
#ifndef GHOSTPOOL_VEHICLE_SIX_H
#define GHOSTPOOL_VEHICLE_SIX_H

#include "vehicle/model.h"

typedef struct {
    double on[AXES];
} Six;

// A loop over the axes is written out, so that a Six stays in registers.
#define UNROLLED _Pragma("GCC unroll 6")

static inline Six six_of(Vec3 along, Vec3 about) {
    return (Six){{along.x, along.y, along.z, about.x, about.y, about.z}};
}

static inline Vec3 six_along(Six six) {
    return (Vec3){six.on[SURGE], six.on[SWAY], six.on[HEAVE]};
}

static inline Vec3 six_about(Six six) {
    return (Vec3){six.on[ROLL], six.on[PITCH], six.on[YAW]};
}

// A force at a point, as a force and a moment about the origin.
static inline Six six_at(Vec3 point, Vec3 force) {
    return six_of(force, vec_cross(point, force));
}

// a + b * factor
static inline Six six_add(Six a, Six b, double factor) {
    UNROLLED
    for (int i = 0; i < AXES; i++) {
        a.on[i] += b.on[i] * factor;
    }
    return a;
}

static inline Six six_from(const double list[AXES]) {
    return (Six){{list[0], list[1], list[2], list[3], list[4], list[5]}};
}

static inline double six_dot(Six a, Six b) {
    return vec_dot(six_along(a), six_along(b)) + vec_dot(six_about(a), six_about(b));
}

// For a symmetric matrix, whose rows are its columns.
static inline Six six_times(const double matrix[AXES][AXES], Six six) {
    Six product = {0};
    UNROLLED
    for (int i = 0; i < AXES; i++) {
        product = six_add(product, six_from(matrix[i]), six.on[i]);
    }
    return product;
}

#endif
