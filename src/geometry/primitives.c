#include "geometry/primitives.h"

#include <string.h>

static bool narrow_to_slab(double origin, double direction, double low, double high, double *near,
                           double *far) {
    if (direction == 0)
        return origin >= low && origin <= high;
    double a = (low - origin) / direction, b = (high - origin) / direction;
    *near = greater(*near, lesser(a, b));
    *far = lesser(*far, greater(a, b));
    return *near <= *far + 1e-9;
}

double bounds_entry(Bounds bounds, Ray ray) {
    double near = 0, far = INFINITY;
    Vec3 origin = ray.origin, direction = ray.direction;
    bool met = narrow_to_slab(origin.x, direction.x, bounds.low.x, bounds.high.x, &near, &far) &&
               narrow_to_slab(origin.y, direction.y, bounds.low.y, bounds.high.y, &near, &far) &&
               narrow_to_slab(origin.z, direction.z, bounds.low.z, bounds.high.z, &near, &far);
    return met ? near : INFINITY;
}

double triangle_entry(Triangle triangle, Ray ray) {
    const double slack = 1e-10; // so that a ray cannot slip between neighbours
    Vec3 ab = vec_sub(triangle.b, triangle.a), ac = vec_sub(triangle.c, triangle.a);
    Vec3 across = vec_cross(ray.direction, ac);
    double determinant = vec_dot(ab, across);
    if (fabs(determinant) <= 1e-13 * vec_length(ab) * vec_length(ac))
        return INFINITY;
    Vec3 offset = vec_sub(ray.origin, triangle.a);
    Vec3 lift = vec_cross(offset, ab);
    double u = vec_dot(offset, across) / determinant;
    double v = vec_dot(ray.direction, lift) / determinant;
    double distance = vec_dot(ac, lift) / determinant;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && distance >= 0 ? distance : INFINITY;
}

double ball_entry(double radius, Ray ray) {
    if (vec_length(ray.origin) <= radius)
        return 0;
    double ahead = -vec_dot(ray.origin, ray.direction);
    double aside = vec_length(vec_along(ray.origin, ray.direction, ahead));
    if (ahead < 0 || aside > radius)
        return INFINITY;
    return ahead - sqrt((radius - aside) * (radius + aside));
}

Vec3 segment_nearest(Segment segment, Vec3 point) {
    Vec3 step = vec_sub(segment.to, segment.from);
    double squared = vec_dot(step, step);
    double share = squared > 0 ? vec_dot(vec_sub(point, segment.from), step) / squared : 0;
    return vec_along(segment.from, step, clamp(share, 0, 1));
}

static double squared_distance(Vec3 a, Vec3 b) {
    Vec3 gap = vec_sub(a, b);
    return vec_dot(gap, gap);
}

static bool left_of(Vec3 from, Vec3 to, Vec3 normal, Vec3 point) {
    return vec_dot(vec_cross(vec_sub(to, from), vec_sub(point, from)), normal) >= 0;
}

Vec3 triangle_nearest(Triangle triangle, Vec3 point) {
    Vec3 normal = triangle_normal(triangle);
    double squared = vec_dot(normal, normal);
    const Vec3 corners[] = {triangle.a, triangle.b, triangle.c, triangle.a};
    Vec3 nearest = triangle.a;
    bool over_face = squared > 0;
    for (size_t i = 0; i < 3; i++) {
        if (squared > 0 && left_of(corners[i], corners[i + 1], normal, point))
            continue;
        over_face = false;
        Vec3 on_edge = segment_nearest((Segment){corners[i], corners[i + 1]}, point);
        if (squared_distance(on_edge, point) < squared_distance(nearest, point))
            nearest = on_edge;
    }
    if (!over_face)
        return nearest;
    return vec_along(point, normal, vec_dot(vec_sub(triangle.a, point), normal) / squared);
}

// Squared. Parallel segments may come out too far, but then one of their ends is nearest.
static double between_segments(Segment a, Segment b) {
    Vec3 along_a = vec_sub(a.to, a.from), along_b = vec_sub(b.to, b.from);
    Vec3 common = vec_cross(along_a, along_b);
    double squared = vec_dot(common, common);
    double share =
        squared > 0 ? vec_dot(vec_cross(vec_sub(b.from, a.from), along_b), common) / squared : 0;
    Vec3 on_b = segment_nearest(b, vec_along(a.from, along_a, clamp(share, 0, 1)));
    return squared_distance(on_b, segment_nearest(a, on_b));
}

double triangle_distance(Triangle triangle, Segment segment) {
    double least = squared_distance(triangle_nearest(triangle, segment.from), segment.from);
    double length = vec_distance(segment.from, segment.to);
    if (length == 0)
        return sqrt(least);
    Ray ray = {segment.from, vec_scale(vec_sub(segment.to, segment.from), 1 / length)};
    if (least <= length * length && triangle_entry(triangle, ray) <= length)
        return 0;
    least = lesser(least, squared_distance(triangle_nearest(triangle, segment.to), segment.to));
    least = lesser(least, between_segments(segment, (Segment){triangle.a, triangle.b}));
    least = lesser(least, between_segments(segment, (Segment){triangle.b, triangle.c}));
    least = lesser(least, between_segments(segment, (Segment){triangle.c, triangle.a}));
    return sqrt(least);
}

bool polygon_clip(Polygon *polygon, Plane plane) {
    double heights[MOST_CORNERS];
    size_t count = polygon->count, beyond = 0;
    for (size_t i = 0; i < count; i++) {
        heights[i] = plane_height(plane, polygon->corners[i]);
        beyond += heights[i] > 0;
    }
    if (beyond == 0)
        return count > 0;
    Vec3 kept[2 * MOST_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t next = (i + 1) % count;
        if (heights[i] <= 0)
            kept[kept_count++] = polygon->corners[i];
        if (heights[i] * heights[next] < 0)
            kept[kept_count++] = vec_between(polygon->corners[i], polygon->corners[next],
                                             heights[i] / (heights[i] - heights[next]));
    }
    polygon->count = kept_count < MOST_CORNERS ? kept_count : MOST_CORNERS;
    memcpy(polygon->corners, kept, polygon->count * sizeof kept[0]);
    return kept_count > 0;
}

bool polygon_holds(const Polygon *polygon, Vec3 normal, Vec3 point) {
    double turning = 0;
    for (size_t i = 0; i < polygon->count; i++) {
        Vec3 from = polygon->corners[i], to = polygon->corners[(i + 1) % polygon->count];
        if (squared_distance(from, to) < 1e-20) // clipping leaves edges with no direction
            continue;
        double side = vec_dot(vec_cross(vec_sub(to, from), vec_sub(point, from)), normal);
        if (side < 0)
            return false;
        turning += side;
    }
    return turning > 0;
}
