// Boxes, planes, segments and triangles, in doubles and in whatever frame the caller uses.
#ifndef GHOSTPOOL_GEOMETRY_PRIMITIVES_H
#define GHOSTPOOL_GEOMETRY_PRIMITIVES_H

#include "base/maths.h"

#include <stddef.h>

typedef struct {
    Vec3 low, high;
} Bounds;

#define BOUNDS_EMPTY ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// A point is beyond the plane when normal . point > offset. The normal has length one.
typedef struct {
    Vec3 normal;
    double offset;
} Plane;

typedef struct {
    Vec3 from, to;
} Segment;

typedef struct {
    Vec3 origin, direction; // the direction has length one
} Ray;

typedef struct {
    Vec3 a, b, c;
} Triangle;

static inline Bounds bounds_include(Bounds bounds, Vec3 point) {
    return (Bounds){vec_min(bounds.low, point), vec_max(bounds.high, point)};
}

static inline Bounds bounds_of_segment(Segment segment) {
    return (Bounds){vec_min(segment.from, segment.to), vec_max(segment.from, segment.to)};
}

static inline Vec3 bounds_centre(Bounds bounds) {
    return vec_between(bounds.low, bounds.high, 0.5);
}

static inline Vec3 bounds_size(Bounds bounds) {
    return vec_sub(bounds.high, bounds.low);
}

// 0 when they overlap.
static inline double bounds_gap(Bounds a, Bounds b) {
    Vec3 gap = vec_max(vec_sub(a.low, b.high), vec_sub(b.low, a.high));
    return vec_length(vec_max(gap, (Vec3){0, 0, 0}));
}

static inline double plane_height(Plane plane, Vec3 point) {
    return vec_dot(plane.normal, point) - plane.offset;
}

static inline Plane plane_through(Vec3 point, Vec3 normal) {
    return (Plane){normal, vec_dot(normal, point)};
}

static inline Plane plane_flip(Plane plane) {
    return (Plane){vec_scale(plane.normal, -1), -plane.offset};
}

// The plane, given in a pose's parent frame, as seen in the pose's own.
static inline Plane plane_unapply(Pose pose, Plane plane) {
    return (Plane){quat_rotate(quat_inverse(pose.attitude), plane.normal),
                   -plane_height(plane, pose.position)};
}

static inline Ray ray_unapply(Pose pose, Ray ray) {
    return (Ray){pose_unapply(pose, ray.origin),
                 quat_rotate(quat_inverse(pose.attitude), ray.direction)};
}

static inline Triangle triangle_apply(Pose pose, Triangle triangle) {
    return (Triangle){pose_apply(pose, triangle.a), pose_apply(pose, triangle.b),
                      pose_apply(pose, triangle.c)};
}

// By the right-hand rule, with twice the triangle's area as its length.
static inline Vec3 triangle_normal(Triangle triangle) {
    return vec_cross(vec_sub(triangle.b, triangle.a), vec_sub(triangle.c, triangle.a));
}

// How far along the ray the box starts: 0 from inside, INFINITY for a miss.
double bounds_entry(Bounds bounds, Ray ray);

// How far along the ray the triangle is, from either side; INFINITY for a miss.
double triangle_entry(Triangle triangle, Ray ray);

// As bounds_entry, for a ball about the origin.
double ball_entry(double radius, Ray ray);

Vec3 segment_nearest(Segment segment, Vec3 point);
Vec3 triangle_nearest(Triangle triangle, Vec3 point);
double triangle_distance(Triangle triangle, Segment segment);

// A flat, convex outline.
enum { MOST_CORNERS = 24 };
typedef struct {
    size_t count;
    Vec3 corners[MOST_CORNERS];
} Polygon;

// Cuts away what is beyond the plane, and returns whether anything is left. An outline with no room
// for another corner loses that corner.
bool polygon_clip(Polygon *polygon, Plane plane);

// Whether a point of the polygon's plane lies within it.
bool polygon_holds(const Polygon *polygon, Vec3 normal, Vec3 point);

#endif
