#include "base/random.h"
#include "geometry/box_tree.h"
#include "geometry/contact.h"
#include "support/suite.h"

static Pose pose_at(double x, double y, double z, double yaw) {
    return (Pose){{x, y, z}, quat_from_rpy((Vec3){0, 0, yaw * DEGREE})};
}

TEST(a_turned_box_meets_a_wall_and_a_box_with_its_edge_far_from_the_origin) {
    Convex box = convex_box((Vec3){1, 1, 1});
    const double far = 400000, depth = 0.01;
    Collider turned = {&box, pose_at(far + 0.5 + sqrt(0.5) - depth, 0.1, 0, 45)};
    Pose other = pose_at(far, 0, 0, 0);
    const Contact found[] = {contact_with_hull(turned, (Collider){&box, other}),
                             contact_with_body(turned, &(Body){box.shape, other, 7}),
                             contact_with_plane(turned, (Plane){{-1, 0, 0}, -far - 0.5})};
    for (size_t i = 0; i < 3; i++) {
        ASSERT_NEAR(found[i].depth, depth, 2e-4);
        ASSERT_NEAR(found[i].normal.x, 1, 1e-6);
        ASSERT_NEAR(found[i].point.x, far + 0.5, 2 * depth);
        ASSERT_NEAR(found[i].point.y, 0.1, 2 * depth);
    }
    convex_free(&box);
}

TEST(crossed_and_parallel_capsules_overlap_by_their_radii) {
    Convex capsule = convex_capsule(0.1, 2);
    Collider lower = {&capsule, POSE_IDENTITY};
    for (int yaw = 0; yaw <= 90; yaw += 45) {
        Contact contact =
            contact_with_hull((Collider){&capsule, pose_at(0.3, 0, -0.15, yaw)}, lower);
        ASSERT_NEAR(contact.depth, 0.05, 1e-12);
        ASSERT_NEAR(contact.normal.z, -1, 1e-12);
    }
    ck_assert(shape_holds(capsule.shape, (Vec3){0.99, 0, 0}) &&
              !shape_holds(capsule.shape, (Vec3){0.99, 0.07, 0}));
    convex_free(&capsule);
}

TEST(a_box_is_as_far_from_things_as_its_faces_edges_and_corners) {
    Convex box = convex_box((Vec3){2, 2, 2});
    Shape *ball = shape_new_sphere(0.5);
    const struct {
        Body body;
        double distance;
    } cases[] = {{{ball, pose_at(3, 0.5, 0, 0), 7}, 1.5},
                 {{box.shape, pose_at(4, 0.2, 0.3, 45), 7}, 3 - sqrt(2)},
                 {{box.shape, pose_at(3, 3, 3, 0), 7}, sqrt(3)},
                 {{box.shape, pose_at(1.9, 0.2, 0.3, 10), 7}, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Surroundings around = {.moving = &cases[i].body, .moving_count = 1};
        ASSERT_NEAR(hull_distance((Collider){&box, POSE_IDENTITY}, &around, INFINITY),
                    cases[i].distance, 1e-6);
    }
    shape_release(ball);
    convex_free(&box);
}

// Two meshes are nearest along an edge of one of them, unless they overlap.
static double distance_by_edges(const Shape *shape, Pose relative) {
    double least = INFINITY;
    for (size_t i = 0; i < 2 * shape->mesh.triangle_count; i++) {
        Triangle t = triangle_apply(i % 2 ? relative : pose_inverse(relative),
                                    mesh_triangle(&shape->mesh, i / 2));
        least = shape_distance(shape, (Segment){t.a, t.b}, least);
        least = shape_distance(shape, (Segment){t.b, t.c}, least);
        least = shape_distance(shape, (Segment){t.c, t.a}, least);
    }
    return least;
}

TEST(the_distance_between_tumbling_boxes_is_that_of_their_edges) {
    Convex box = convex_box((Vec3){2, 1, 0.5});
    Random random = {2};
    size_t apart = 0;
    for (int i = 0; i < 2000; i++) {
        Vec3 at = {random_normal(&random), random_normal(&random), random_normal(&random)};
        Body body = {box.shape,
                     {at, quat_from_rpy(i % 5 ? (Vec3){i, 2.1 * i, 3.7 * i} : (Vec3){0, 0, 0})},
                     7};
        double expected = distance_by_edges(box.shape, body.pose);
        ASSERT_NEAR(hull_distance((Collider){&box, POSE_IDENTITY},
                                  &(Surroundings){.moving = &body, .moving_count = 1}, INFINITY),
                    expected, 1e-6);
        apart += expected > 0;
    }
    ck_assert(apart > 500 && apart < 1800);
    convex_free(&box);
}

static void mark(void *found, size_t item) {
    ((bool *)found)[item] = true;
}

TEST(a_box_tree_of_any_size_misses_nothing_that_brute_force_finds) {
    enum { MOST = 70 };
    Random random = {1};
    size_t met = 0, extra = 0;
    for (size_t count = 1; count <= MOST; count++) {
        Cube cubes[MOST];
        for (size_t i = 0; i < count; i++)
            cubes[i] = cube_around((Vec3){9e5 + random_between(&random, 0, 9), (double)(i % 3),
                                          random_between(&random, 0, 9)},
                                   i % 7 == 6 ? -1 : 1);
        BoxTree tree = box_tree_new(count);
        box_order_sort(tree.order, count, cubes, NULL, NULL);
        box_tree_fit(&tree, cubes);
        Ray ray = {{9e5 + 4, 1, 4},
                   count % 4 ? vec_unit((Vec3){cos((double)count), 0.1, sin((double)count)})
                             : (Vec3){-1, 0, 0}};
        bool along[MOST] = {0}, near[MOST] = {0};
        box_tree_along(&tree, ray, &(double){4}, mark, along);
        box_tree_overlaps(&tree, cube_around(ray.origin, 1), mark, near);
        for (size_t i = 0; i < count; i++) {
            Vec3 centre = {cubes[i].centre[0], cubes[i].centre[1], cubes[i].centre[2]},
                 half = {1, 1, 1};
            Bounds box = {vec_sub(centre, half), vec_add(centre, half)};
            bool there = i % 7 != 6, hit = there && bounds_entry(box, ray) < 4;
            bool close = there && bounds_gap(box, (Bounds){ray.origin, ray.origin}) < 1;
            ck_assert((along[i] || !hit) && (near[i] || !close) &&
                      (there || !(along[i] || near[i])));
            met += hit;
            extra += along[i] && !hit;
        }
        box_tree_free(&tree);
    }
    ck_assert(met > 200 && extra < met);
}
