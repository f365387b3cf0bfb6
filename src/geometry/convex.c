#include "geometry/convex.h"

#include "base/memory.h"

enum { CAPSULE_SIDES = 24, CAP_RINGS = 6 };

Vec3 convex_support(const Convex *convex, Vec3 direction) {
    size_t best = 0;
    double farthest = -INFINITY;
    for (size_t i = 0; i < convex->count; i++) {
        double along = vec_dot(convex->corners[i], direction);
        best = along > farthest ? i : best;
        farthest = greater(along, farthest);
    }
    return vec_along(convex->corners[best], direction, convex->radius);
}

Convex convex_new(const Vec3 *corners, size_t count, double radius, Shape *shape) {
    Vec3 size = bounds_size(shape->bounds);
    Convex convex = {count, memory_copy(corners, count * sizeof *corners), radius,
                     0,     lesser(size.x, lesser(size.y, size.z)) / 2,    shape};
    for (size_t i = 0; i < count; i++)
        convex.reach = greater(convex.reach, vec_length(corners[i]) + radius);
    for (size_t i = 0; i < shape->mesh.vertex_count; i++)
        convex.reach = greater(convex.reach, vec_length(mesh_vertex(&shape->mesh, i)));
    return convex;
}

Convex convex_sphere(double radius) {
    return convex_new(&(Vec3){0, 0, 0}, 1, radius, shape_new_sphere(radius));
}

static Mesh mesh_capsule(double radius, double half) {
    Mesh mesh = {0};
    uint32_t tail = mesh_add_vertex(&mesh, (Vec3){-half - radius, 0, 0});
    uint32_t nose = mesh_add_vertex(&mesh, (Vec3){half + radius, 0, 0});
    for (uint32_t ring = 0; ring < 2 * CAP_RINGS; ring++) {
        bool aft = ring < CAP_RINGS;
        double angle = (ring + aft) * PI / (2 * CAP_RINGS), wide = radius * sin(angle);
        for (uint32_t side = 0; side < CAPSULE_SIDES; side++) {
            double turn = side * 2 * PI / CAPSULE_SIDES;
            uint32_t here =
                mesh_add_vertex(&mesh, (Vec3){(aft ? -half : half) - radius * cos(angle),
                                              wide * cos(turn), wide * sin(turn)});
            uint32_t next = here - side + (side + 1) % CAPSULE_SIDES;
            mesh_add_triangle(&mesh, ring ? here - CAPSULE_SIDES : tail, next, here);
            if (ring > 0)
                mesh_add_triangle(&mesh, here - CAPSULE_SIDES, next - CAPSULE_SIDES, next);
            if (ring == 2 * CAP_RINGS - 1)
                mesh_add_triangle(&mesh, here, next, nose);
        }
    }
    return mesh;
}

Convex convex_capsule(double radius, double length) {
    double half = length / 2 - radius;
    if (half <= 1e-6)
        return convex_sphere(radius);
    return convex_new((Vec3[]){{-half, 0, 0}, {half, 0, 0}}, 2, radius,
                      shape_new_mesh(mesh_capsule(radius, half)));
}

Convex convex_box(Vec3 size) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (Vec3){size.x * (i & 1 ? 0.5 : -0.5), size.y * (i & 2 ? 0.5 : -0.5),
                            size.z * (i & 4 ? 0.5 : -0.5)};
    Shape *shape = shape_new_mesh(mesh_box(size));
    shape->is_box = true;
    return convex_new(corners, 8, 0, shape);
}

void convex_free(Convex *convex) {
    shape_release(convex->shape);
    free(convex->corners);
}
