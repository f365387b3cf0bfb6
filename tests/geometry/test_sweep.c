#include "geometry/brute_force.h"
#include "support/suite.h"

static double distance_to_segment(const void *context, Vec3 point) {
    const Segment *segment = context;
    Vec3 along = vec_sub(segment->to, segment->from);
    if (vec_dot(vec_sub(point, segment->from), along) <= 0)
        return vec_distance(point, segment->from);
    if (vec_dot(vec_sub(point, segment->to), along) >= 0)
        return vec_distance(point, segment->to);
    return vec_length(vec_cross(vec_sub(point, segment->from), along)) / vec_length(along);
}

static void count_near(void *count, uint32_t id, double distance, double distance_at_end) {
    (void)id;
    ck_assert(distance <= distance_at_end + 1e-12);
    ++*(int *)count;
}

TEST(swept_distances_agree_with_brute_force) {
    const double spacing = 0.01;
    Random random = {6};
    int near = 0, expected_near = 0;
    for (int trial = 0; trial < 300; trial++) {
        Body body = {shape_new_mesh(random_triangles(&random, 10, 1, 0.5)), random_pose(&random, 1),
                     FIRST_BODY_ID};
        Segment path = {.from = random_vector(&random, 2)};
        path.to = trial % 5 ? random_vector(&random, 2) : path.from;
        double found = surroundings_sweep(only(body), path, 0.3, count_near, &near);
        double sprinkled = brute_least(&body, spacing, distance_to_segment, &path);
        ck_assert_msg(found <= sprinkled + 1e-9 && found >= sprinkled - spacing,
                      "trial %d: %g, not %g", trial, found, sprinkled);
        expected_near += found < 0.3;
        shape_release(body.shape);
    }
    ck_assert_int_gt(near, 30);
    ck_assert_int_eq(near, expected_near);
}

TEST(overlapping_solids_in_one_mesh_are_both_solid) {
    Mesh mesh = mesh_box((Vec3){4, 1, 1}), other = mesh_box((Vec3){1, 4, 2});
    for (size_t i = 0; i < other.vertex_count; i++)
        mesh_add_vertex(&mesh, mesh_vertex(&other, i));
    for (size_t i = 0; i < other.triangle_count; i++)
        mesh_add_triangle(&mesh, other.triangles[i][0] + 8, other.triangles[i][1] + 8,
                          other.triangles[i][2] + 8);
    mesh_free(&other);
    Shape *cross = shape_new_mesh(mesh);
    ck_assert(shape_holds(cross, (Vec3){0, 0, 0}));
    ck_assert(shape_holds(cross, (Vec3){1.5, 0, 0}));
    ck_assert(shape_holds(cross, (Vec3){0, 1.5, 0}));
    ck_assert(!shape_holds(cross, (Vec3){-1, -1, 0.9}));
    shape_release(cross);
}
