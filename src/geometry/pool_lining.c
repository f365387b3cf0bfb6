#include "geometry/pool_lining.h"

// Slightly off the vertical, so that it runs along no wall and through no drawn edge.
static const Vec3 PLUMB = {3.1e-5, 1.7e-5, 1};

static void add_triangle(Mesh *mesh, Vec3 a, Vec3 b, Vec3 c) {
    uint32_t first = mesh_add_vertex(mesh, a);
    mesh_add_vertex(mesh, b);
    mesh_add_vertex(mesh, c);
    mesh_add_triangle(mesh, first, first + 1, first + 2);
}

Mesh lining_of_round_pool(double radius, double depth) {
    const double freeboard = 1; // walls for a pose that strays above the surface
    Mesh tube = mesh_cylinder(radius, radius, depth + freeboard), lining = {0};
    Pose lowered = {{0, 0, (depth - freeboard) / 2}, {1, 0, 0, 0}};
    for (size_t i = 0; i < tube.triangle_count; i++) {
        Triangle triangle = triangle_apply(lowered, mesh_triangle(&tube, i));
        if (triangle_normal(triangle).z == 0) // the floor is one of the pool's sides
            add_triangle(&lining, triangle.a, triangle.b, triangle.c);
    }
    mesh_free(&tube);
    return lining;
}

static void count_crossing(void *count, size_t triangle, double distance) {
    (void)triangle, (void)distance;
    ++*(size_t *)count;
}

static size_t skins_under(const Shape *shape, Vec3 point) {
    size_t count = 0;
    shape_each_crossing(shape, (Ray){point, vec_unit(PLUMB)}, INFINITY, count_crossing, &count);
    return count;
}

// Water has one skin under it if the floor is a sheet, and two if it is a slab. Most of the
// footprint is water, so a vote tells which.
static bool floor_is_a_sheet(const Shape *shape, double surface) {
    enum { GRID = 16 };
    Vec3 size = bounds_size(shape->bounds);
    int votes = 0;
    for (int row = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            Vec3 point = {shape->bounds.low.x + size.x * (row + 0.43) / GRID,
                          shape->bounds.low.y + size.y * (column + 0.61) / GRID,
                          greater(surface, shape->bounds.low.z) + 2e-3};
            size_t skins = skins_under(shape, point);
            if (skins > 0)
                votes += skins % 2 ? 1 : -1;
        }
    }
    return votes >= 0;
}

// A point of the triangle that is under water, unless none is.
static bool wet_point(Triangle triangle, double surface, Vec3 *point) {
    Polygon wet = {3, {triangle.a, triangle.b, triangle.c}};
    if (!polygon_clip(&wet, (Plane){{0, 0, -1}, -surface - 2e-3}) || wet.count < 3)
        return false;
    *point = vec_between(vec_between(wet.corners[0], wet.corners[1], 0.47), wet.corners[2], 0.31);
    return true;
}

bool lining_of_mesh(const Mesh *mesh, double surface, Mesh *lining, Error *error) {
    Mesh copy = {0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        Triangle triangle = mesh_triangle(mesh, i);
        add_triangle(&copy, triangle.a, triangle.b, triangle.c);
    }
    Shape *shape = shape_new_mesh(copy);
    bool sheet = floor_is_a_sheet(shape, surface);
    *lining = (Mesh){0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        Triangle triangle = mesh_triangle(mesh, i);
        Vec3 point, normal = vec_unit(triangle_normal(triangle));
        if (vec_length(normal) == 0 || !wet_point(triangle, surface, &point))
            continue;
        size_t behind = skins_under(shape, vec_along(point, normal, -1e-3));
        size_t before = skins_under(shape, vec_along(point, normal, 1e-3));
        if (behind > 0 && behind % 2 == sheet)
            add_triangle(lining, triangle.a, triangle.b, triangle.c);
        if (before > 0 && before % 2 == sheet)
            add_triangle(lining, triangle.a, triangle.c, triangle.b);
    }
    Bounds bounds = shape->bounds;
    shape_release(shape);
    if (lining->triangle_count > 0)
        return true;
    if (bounds.high.z > surface + 0.01)
        return FAIL(error, ERROR_INPUT, "the pool's mesh has no floor; add one");
    return FAIL(error, ERROR_INPUT,
                "the pool's mesh lies above the water; give it a 'position' that lowers it by "
                "%.3g m, or by its depth of water",
                surface - bounds.low.z);
}

typedef struct {
    const Mesh *mesh;
    Vec3 direction;
    bool exits_only;
    double least;
    size_t triangle;
} FirstCrossing;

static bool leaves_through(const Mesh *mesh, size_t triangle, Vec3 direction) {
    return vec_dot(triangle_normal(mesh_triangle(mesh, triangle)), direction) > 0;
}

static void keep_first(void *context, size_t triangle, double distance) {
    FirstCrossing *first = context;
    bool exit = leaves_through(first->mesh, triangle, first->direction);
    // A sheet with water on both sides is there twice, once facing each way: the exit wins.
    if (exit ? distance < first->least + 1e-9
             : !first->exits_only && distance < first->least - 1e-9) {
        first->least = distance;
        first->triangle = triangle;
    }
}

double lining_first_exit(const Shape *lining, Ray ray, double limit, size_t *triangle) {
    FirstCrossing first = {&lining->mesh, ray.direction, true, INFINITY, 0};
    shape_each_crossing(lining, ray, limit, keep_first, &first);
    *triangle = first.triangle;
    return first.least;
}

bool lining_has_floor_under(const Shape *lining, Vec3 point) {
    FirstCrossing first = {&lining->mesh, vec_unit(PLUMB), false, INFINITY, 0};
    shape_each_crossing(lining, (Ray){point, first.direction}, INFINITY, keep_first, &first);
    return first.least < INFINITY && leaves_through(&lining->mesh, first.triangle, first.direction);
}
