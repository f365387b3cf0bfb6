#include "geometry/brute_force.h"
#include "geometry/cone.h"
#include "support/suite.h"

static double range_to(Shape *shape, Pose at, Beam beam) {
    double range = beam_find(&beam, only((Body){shape, at, FIRST_BODY_ID}), NULL).range;
    shape_release(shape);
    return range;
}

static Beam beam_of(double degrees) {
    return (Beam){POSE_IDENTITY, degrees * DEGREE, degrees * DEGREE, 20, 0};
}

TEST(a_sphere_ahead_reads_its_near_side) {
    ASSERT_NEAR(range_to(shape_new_sphere(0.5), pose_at(3, 0, 0, 0, 0), beam_of(0)), 2.5, 1e-9);
    ASSERT_NEAR(range_to(shape_new_sphere(0.5), pose_at(3, 0, 0, 0, 0), beam_of(25)), 2.5, 1e-9);
}

TEST(a_sphere_beside_the_cone_is_met_by_its_edge) {
    double off = 20 * DEGREE, gap = 7.5 * DEGREE;
    Pose at = pose_at(3 * cos(off), 3 * sin(off), 0, 0, 0);
    ASSERT_NEAR(range_to(shape_new_sphere(0.5), at, beam_of(25)),
                3 * cos(gap) - sqrt(0.25 - pow(3 * sin(gap), 2)), 1e-9);
    ck_assert_double_infinite(range_to(shape_new_sphere(0.3), at, beam_of(25)));
}

TEST(a_thin_pipe_is_never_missed_anywhere_in_a_wide_beam) {
    Random random = {1};
    Shape *pipe = shape_new_mesh(mesh_cylinder(0.01, 0.01, 30));
    for (int i = 0; i < 2000; i++) {
        // The pipe's nearest point is 5 m away, somewhere in the beam; it lies any way across.
        Vec3 aim = {random_between(&random, -PI, PI), 0, 0};
        Quat off_axis = quat_from_rpy((Vec3){0, 0, random_between(&random, 0, 12.5) * DEGREE});
        Quat toward = quat_multiply(quat_from_rpy(aim), off_axis);
        Quat twist = quat_from_rpy((Vec3){random_between(&random, -PI, PI), 0, 0});
        Pose at = {quat_rotate(toward, (Vec3){5, 0, 0}), quat_multiply(toward, twist)};
        ASSERT_NEAR(range_to(shape_retain(pipe), at, beam_of(25)), 4.99, 1e-3);
    }
    shape_release(pipe);
}

TEST(a_level_beam_hears_the_seabed_at_its_lower_edge) {
    Surroundings bare = *only((Body){0});
    bare.seabed = 2;
    Beam beam = {POSE_IDENTITY, 2 * DEGREE, 25 * DEGREE, 20, 0};
    ASSERT_NEAR(beam_find(&beam, &bare, NULL).range, 2 / sin(12.5 * DEGREE), 1e-6);
    beam.grazing = 13 * DEGREE;
    ck_assert_double_infinite(beam_find(&beam, &bare, NULL).range);
    beam = (Beam){POSE_IDENTITY, 25 * DEGREE, 2 * DEGREE, 20, 0};
    ck_assert_double_infinite(beam_find(&beam, &bare, NULL).range);
}

TEST(an_elliptic_cylinder_is_within_a_millimetre_of_the_exact_shape) {
    Shape *cylinder = shape_new_mesh(mesh_cylinder(6, 3, 2));
    for (int step = 0; step < 720; step++) {
        double angle = step * 0.5 * DEGREE;
        double radius = 1 / hypot(cos(angle) / 6, sin(angle) / 3);
        Beam beam = beam_of(0);
        beam.pose = pose_at(10 * cos(angle), 10 * sin(angle), 0.3, 0, step * 0.5 + 180);
        ASSERT_NEAR(range_to(shape_retain(cylinder), POSE_IDENTITY, beam), 10 - radius, 1e-3);
    }
    shape_release(cylinder);
}

TEST(rays_aimed_at_vertices_do_not_leak) {
    Shape *cylinder = shape_new_mesh(mesh_cylinder(1, 1, 2));
    for (size_t i = 0; i < cylinder->mesh.vertex_count; i++) {
        Vec3 vertex = mesh_vertex(&cylinder->mesh, i), normal;
        Ray ray = {vec_scale(vertex, 3), vec_unit(vec_scale(vertex, -1))};
        ASSERT_NEAR(shape_cast(cylinder, ray, 20, &normal), 2 * vec_length(vertex), 1e-4);
    }
    shape_release(cylinder);
}

TEST(a_sensor_inside_a_solid_reads_zero_but_not_inside_an_open_tube) {
    for (int degrees = 0; degrees <= 25; degrees += 25) {
        Beam beam = beam_of(degrees);
        ck_assert(range_to(shape_new_sphere(1), POSE_IDENTITY, beam) == 0);
        ck_assert(range_to(shape_new_mesh(mesh_box((Vec3){2, 2, 2})), POSE_IDENTITY, beam) == 0);
        Mesh tube = mesh_cylinder(1, 1, 50);
        tube.triangle_count = tube.vertex_count; // the sides come first
        ASSERT_NEAR(range_to(shape_new_mesh(tube), POSE_IDENTITY, beam), 1, 1e-3);
    }
}

TEST(ranges_keep_their_digits_far_from_the_origin) {
    for (int degrees = 0; degrees <= 25; degrees += 25) {
        Beam beam = beam_of(degrees);
        beam.pose.position = (Vec3){900000, -50000, 10};
        Pose at = pose_at(900005.0004, -50000, 10, 0, 0);
        ASSERT_NEAR(range_to(shape_new_mesh(mesh_box((Vec3){1, 1, 1})), at, beam), 4.5004, 1e-6);
    }
}

TEST(single_rays_agree_with_brute_force) {
    Random random = {2};
    int hits = 0;
    for (int scene = 0; scene < 20; scene++) {
        Body bodies[9];
        for (uint32_t i = 0; i < 9; i++)
            bodies[i] = (Body){shape_new_mesh(random_triangles(&random, 40, 1.5, 0.7)),
                               random_pose(&random, 3), FIRST_BODY_ID + i};
        Space *space = space_new(bodies, 7);
        Surroundings all = {space, bodies + 7, 2, ID_NOTHING, INFINITY, NULL};
        for (int trial = 0; trial < 300; trial++) {
            Beam beam = {random_pose(&random, 4), 0, 0, 30, 0};
            Ray ray = {beam.pose.position, quat_rotate(beam.pose.attitude, (Vec3){1, 0, 0})};
            double expected = INFINITY, found = beam_find(&beam, &all, NULL).range;
            for (size_t i = 0; i < 9; i++)
                expected = lesser(expected, brute_ray(&bodies[i], ray));
            ck_assert_msg(found == expected || fabs(found - expected) < 1e-5,
                          "scene %d, ray %d: %g, not %g", scene, trial, found, expected);
            hits += expected < INFINITY;
        }
        space_free(space);
        for (size_t i = 0; i < 9; i++)
            shape_release(bodies[i].shape);
    }
    ck_assert_int_gt(hits, 500);
}

typedef struct {
    const Beam *beam;
    double margin;
} Within;

static double range_if_within(const void *context, Vec3 point) {
    const Within *within = context;
    return brute_in_beam(within->beam, point, within->margin)
               ? vec_distance(point, within->beam->pose.position)
               : INFINITY;
}

// No sprinkled point in the cone is nearer than the answer, and one lies close beside the answer.
TEST(cones_agree_with_brute_force) {
    const double spacing = 0.008;
    Random random = {3};
    int hits = 0;
    for (int trial = 0; trial < 250; trial++) {
        Body body = {shape_new_mesh(random_triangles(&random, 8, 1, 0.6)),
                     random_pose(&random, 0.5), FIRST_BODY_ID};
        Beam beam = {random_pose(&random, 1), random_between(&random, 1, 120) * DEGREE, 0, 30, 0};
        beam.height = trial % 2 ? beam.width : random_between(&random, 1, 120) * DEGREE;
        double found = beam_find(&beam, only(body), NULL).range;
        double inside = brute_least(&body, spacing, range_if_within, &(Within){&beam, 0});
        double beside = brute_least(&body, spacing, range_if_within, &(Within){&beam, spacing});
        ck_assert_msg(found <= inside + 1e-9 && found >= beside - spacing,
                      "trial %d: %g is not between %g and %g", trial, found, beside, inside);
        hits += found < INFINITY;
        shape_release(body.shape);
    }
    ck_assert_int_gt(hits, 60);
}

// Walks along the line where the triangle crosses the fan's plane.
static double nearest_in_fan(Triangle own, double half_angle) {
    const Vec3 corners[] = {own.a, own.b, own.c, own.a};
    Vec3 ends[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++)
        if (corners[i].y * corners[i + 1].y < 0)
            ends[count++] = vec_between(corners[i], corners[i + 1],
                                        corners[i].y / (corners[i].y - corners[i + 1].y));
    double least = INFINITY;
    for (int step = 0; count == 2 && step <= 5000; step++) {
        Vec3 point = vec_between(ends[0], ends[1], step / 5000.0);
        if (fabs(atan2(point.z, point.x)) <= half_angle)
            least = lesser(least, vec_length(point));
    }
    return least;
}

TEST(a_flat_fan_agrees_with_brute_force) {
    Random random = {4};
    int hits = 0;
    for (int trial = 0; trial < 300; trial++) {
        Body body = {shape_new_mesh(random_triangles(&random, 10, 1, 1)), POSE_IDENTITY,
                     FIRST_BODY_ID};
        Beam fan = {random_pose(&random, 1), 0, 60 * DEGREE, 30, 0};
        double expected = INFINITY, found = beam_find(&fan, only(body), NULL).range;
        for (size_t i = 0; i < 10; i++) {
            Triangle own =
                triangle_apply(pose_inverse(fan.pose), mesh_triangle(&body.shape->mesh, i));
            expected = lesser(expected, nearest_in_fan(own, 30 * DEGREE));
        }
        ck_assert_msg(found == expected || fabs(found - expected) < 1e-3, "trial %d: %g, not %g",
                      trial, found, expected);
        hits += found < INFINITY;
        shape_release(body.shape);
    }
    ck_assert_int_gt(hits, 60);
}

TEST(the_nearest_direction_in_any_cone_is_as_good_as_a_walk_round_its_rim) {
    Random random = {7};
    for (int trial = 0; trial < 2000; trial++) {
        double width = trial % 5 ? exp(random_between(&random, -6, 1.1)) : 0;
        Cone cone = cone_from_angles(width, exp(random_between(&random, -6, 1.1)));
        Vec3 toward = vec_unit(random_vector(&random, 1));
        double best = 0;
        for (int step = 0; step < 2000; step++) {
            Vec3 rim = {1, cone.slope_y * cos(step * PI / 1000),
                        cone.slope_z * sin(step * PI / 1000)};
            best = greater(best, vec_dot(vec_unit(rim), toward));
        }
        Vec3 found = cone_direction_toward(cone, toward);
        ck_assert_double_le(hypot(found.y / cone.slope_y, found.z / cone.slope_z),
                            found.x * (1 + 1e-9));
        ck_assert(best == 0 || vec_dot(found, toward) >= best - 1e-9);
    }
}
