#include "vehicle/hull.h"

const char *const HULL_SHAPE_NAMES[] = {"sphere", "capsule", "box", "mesh", NULL};

static void measure_reach(Hull *hull) {
    hull->reach = 0;
    for (size_t i = 0; i < hull->point_count; i++)
        hull->reach = greater(hull->reach, vec_length(hull->points[i]) + hull->rounding);
}

void hull_make(Hull *hull, HullShape shape, Vec3 centre, Vec3 size) {
    *hull = (Hull){.shape = shape, .centre = centre, .size = size, .scale = 1};
    hull->rounding = shape == HULL_BOX ? 0 : size.y / 2;
    hull->point_count = shape == HULL_BOX ? 8 : shape == HULL_CAPSULE ? 2 : 1;
    double inset = hull->rounding;
    Vec3 half = vec_sub(vec_scale(size, 0.5), (Vec3){inset, inset, inset});
    for (size_t i = 0; i < hull->point_count; i++)
        hull->points[i] = vec_add(centre, (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                                 i & 4 ? half.z : -half.z});
    measure_reach(hull);
}

static Vec3 vertex_at(const float (*vertices)[3], size_t index) {
    return (Vec3){vertices[index][0], vertices[index][1], vertices[index][2]};
}

static void keep_farthest(Hull *hull, const float (*vertices)[3], size_t count, Vec3 direction) {
    Vec3 best = vertex_at(vertices, 0);
    for (size_t i = 1; i < count; i++)
        if (vec_dot(vertex_at(vertices, i), direction) > vec_dot(best, direction))
            best = vertex_at(vertices, i);
    for (size_t i = 0; i < hull->point_count; i++)
        if (vec_distance(hull->points[i], best) == 0)
            return;
    hull->points[hull->point_count++] = best;
}

void hull_wrap(Hull *hull, const float (*vertices)[3], size_t count) {
    static const Vec3 axes[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    hull->shape = HULL_MESH;
    hull->rounding = 0;
    hull->point_count = 0;
    for (size_t i = 0; i < 6; i++)
        keep_farthest(hull, vertices, count, axes[i]);
    Vec3 low = hull->points[0], high = low;
    for (size_t i = 1; i < hull->point_count; i++) {
        low = vec_min(low, hull->points[i]);
        high = vec_max(high, hull->points[i]);
    }
    hull->centre = vec_between(low, high, 0.5);
    Vec3 size = hull->size = vec_sub(high, low);
    // A spiral of directions, even over the ball that the box would be squeezed into.
    const int turns = MOST_HULL_POINTS - 6;
    for (int i = 0; i < turns; i++) {
        double z = 1 - (2 * i + 1.0) / turns, across = sqrt(1 - z * z);
        double angle = i * PI * (3 - sqrt(5));
        keep_farthest(hull, vertices, count,
                      (Vec3){across * cos(angle) * size.y * size.z,
                             across * sin(angle) * size.x * size.z, z * size.x * size.y});
    }
    measure_reach(hull);
}
