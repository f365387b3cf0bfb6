#include "localize/symmetry.h"

#define TOLERANCE 0.03

static Vec3 centre_of(const Pool *pool) {
    Vec3 sum = {0, 0, 0};
    double total = 0;
    for (size_t i = 0; pool->lining && i < pool->lining->mesh.triangle_count; i++) {
        Triangle triangle = mesh_triangle(&pool->lining->mesh, i);
        double area = vec_length(triangle_normal(triangle));
        sum = vec_along(sum, vec_add(triangle.a, vec_add(triangle.b, triangle.c)), area / 3);
        total += area;
    }
    Vec3 centre = pose_apply(pool->spec.place, total > 0 ? vec_scale(sum, 1 / total) : sum);
    return (Vec3){centre.x, centre.y, 0};
}

static bool survives_turn(const Pool *pool, Vec3 centre, double angle) {
    enum { GRID = 16 };
    Quat turn = quat_from_rpy((Vec3){0, 0, angle});
    Vec3 size = bounds_size(pool->bounds);
    for (int row = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            Vec3 point =
                vec_add(pool->bounds.low,
                        (Vec3){size.x * (row + 0.43) / GRID, size.y * (column + 0.61) / GRID,
                               size.z * ((row + column) % 2 ? 0.1 : 0.6)});
            Vec3 turned = vec_add(centre, quat_rotate(turn, vec_sub(point, centre)));
            double here = greater(pool_clearance(pool, point), 0);
            if (fabs(here - greater(pool_clearance(pool, turned), 0)) > TOLERANCE)
                return false;
        }
    }
    return true;
}

Symmetry symmetry_of_pool(const Pool *pool) {
    if (pool->side_count == 0)
        return (Symmetry){.order = 1};
    Symmetry symmetry = {.order = 1, .centre = centre_of(pool)};
    // One radian is no simple share of a circle.
    symmetry.round = pool->spec.shape == POOL_ROUND || survives_turn(pool, symmetry.centre, 1);
    for (int order = MOST_SYMMETRY_ORDER; !symmetry.round && order > symmetry.order; order--)
        if (survives_turn(pool, symmetry.centre, 2 * PI / order))
            symmetry.order = order;
    return symmetry;
}
