#include "geometry/brute_force.h"

Vec3 random_vector(Random *random, double reach) {
    double x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

Pose random_pose(Random *random, double reach) {
    Vec3 position = random_vector(random, reach);
    return (Pose){position, quat_from_rpy(random_vector(random, PI))};
}

Pose pose_at(double x, double y, double z, double pitch_degrees, double yaw_degrees) {
    return (Pose){{x, y, z},
                  quat_from_rpy((Vec3){0, pitch_degrees * DEGREE, yaw_degrees * DEGREE})};
}

Mesh random_triangles(Random *random, size_t count, double spread, double size) {
    Mesh mesh = {0};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 centre = random_vector(random, spread);
        for (int corner = 0; corner < 3; corner++)
            mesh_add_vertex(&mesh, vec_add(centre, random_vector(random, size)));
        mesh_add_triangle(&mesh, 3 * i, 3 * i + 1, 3 * i + 2);
    }
    return mesh;
}

double brute_ray(const Body *body, Ray ray) {
    double least = INFINITY;
    for (size_t i = 0; i < body->shape->mesh.triangle_count; i++) {
        Triangle t = triangle_apply(body->pose, mesh_triangle(&body->shape->mesh, i));
        Vec3 normal = triangle_normal(t);
        double range = vec_dot(vec_sub(t.a, ray.origin), normal) / vec_dot(ray.direction, normal);
        Vec3 p = vec_along(ray.origin, ray.direction, range);
        if (range >= 0 && range < least &&
            vec_dot(triangle_normal((Triangle){t.a, t.b, p}), normal) >= 0 &&
            vec_dot(triangle_normal((Triangle){t.b, t.c, p}), normal) >= 0 &&
            vec_dot(triangle_normal((Triangle){t.c, t.a, p}), normal) >= 0)
            least = range;
    }
    return least;
}

double brute_least(const Body *body, double spacing,
                   double (*score)(const void *context, Vec3 point), const void *context) {
    double least = INFINITY;
    for (size_t index = 0; index < body->shape->mesh.triangle_count; index++) {
        Triangle t = triangle_apply(body->pose, mesh_triangle(&body->shape->mesh, index));
        Vec3 ab = vec_sub(t.b, t.a), ac = vec_sub(t.c, t.a);
        double longest = greater(vec_distance(t.b, t.c), greater(vec_length(ab), vec_length(ac)));
        int steps = (int)ceil(longest / spacing);
        for (int i = 0; i <= steps; i++)
            for (int j = 0; i + j <= steps; j++)
                least =
                    lesser(least, score(context, vec_along(vec_along(t.a, ab, (double)i / steps),
                                                           ac, (double)j / steps)));
    }
    return least;
}

bool brute_in_beam(const Beam *beam, Vec3 point, double margin) {
    Vec3 own = pose_unapply(beam->pose, point);
    double half_width = (own.x + margin) * tan(beam->width / 2) + 2 * margin;
    double half_height = (own.x + margin) * tan(beam->height / 2) + 2 * margin;
    return own.x > -margin && hypot(own.y / half_width, own.z / half_height) <= 1;
}

const Surroundings *only(Body body) {
    static Space *space;
    static Surroundings surroundings;
    space_free(space);
    space = space_new(&body, body.shape ? 1 : 0);
    surroundings = (Surroundings){.fixed = space, .seabed = INFINITY};
    return &surroundings;
}
