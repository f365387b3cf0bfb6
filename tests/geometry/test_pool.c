#include "geometry/brute_force.h"
#include "support/suite.h"

static Pool *make_pool(PoolShape shape, Vec3 size, const Mesh *mesh) {
    Error error = {0};
    Pool *pool = pool_new(&(PoolSpec){shape, size, POSE_IDENTITY}, mesh, &error);
    ck_assert_msg(pool, "%s", error.text);
    return pool;
}

// Adds an open-topped basin on an outline that can be fanned from its first corner.
static void add_basin(Mesh *mesh, const double (*outline)[2], uint32_t corners, double depth) {
    uint32_t base = (uint32_t)mesh->vertex_count;
    for (uint32_t i = 0; i < corners; i++) {
        mesh_add_vertex(mesh, (Vec3){outline[i][0], outline[i][1], -0.3});
        mesh_add_vertex(mesh, (Vec3){outline[i][0], outline[i][1], depth});
    }
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t here = base + 2 * i, next = base + 2 * ((i + 1) % corners);
        mesh_add_triangle(mesh, here, next, next + 1);
        mesh_add_triangle(mesh, here, here + 1, next + 1); // wound the other way, on purpose
        if (i > 0 && i + 1 < corners)
            mesh_add_triangle(mesh, base + 1, here + 1, next + 1);
    }
}

// 10 x 6 m, without the quarter where x and y are both above zero.
static Pool *l_shaped_pool(bool thick) {
    static const double inner[][2] = {{0, 0}, {0, 3}, {-5, 3}, {-5, -3}, {5, -3}, {5, 0}};
    static const double outer[][2] = {{0.2, 0.2},   {0.2, 3.2},  {-5.2, 3.2},
                                      {-5.2, -3.2}, {5.2, -3.2}, {5.2, 0.2}};
    Mesh mesh = {0};
    add_basin(&mesh, inner, 6, 2);
    if (thick)
        add_basin(&mesh, outer, 6, 2.2);
    Pool *pool = make_pool(POOL_MESH, (Vec3){0, 0, 0}, &mesh);
    mesh_free(&mesh);
    return pool;
}

static double pool_range(const Pool *pool, Pose pose, double degrees) {
    return beam_find_pool(&(Beam){pose, degrees * DEGREE, degrees * DEGREE, 50, 0}, pool).range;
}

TEST(the_floor_the_wall_and_the_surface_are_where_the_size_says) {
    Pool *pool = make_pool(POOL_BOX, (Vec3){14, 6, 3}, NULL);
    ASSERT_NEAR(pool_range(pool, pose_at(0, 0, 1, -90, 0), 0), 2, 1e-9);
    ASSERT_NEAR(pool_range(pool, pose_at(0, 0, 1, 0, 0), 0), 7, 1e-9);
    ASSERT_NEAR(pool_range(pool, pose_at(0, 0, 1, 90, 0), 0), 1, 1e-9);
    ASSERT_NEAR(pool_range(pool, pose_at(0, 0, 1, 0, 0), 25), 1 / sin(12.5 * DEGREE), 1e-9);
    ASSERT_NEAR(pool_clearance(pool, (Vec3){6.5, 0, 0.1}), 0.5, 1e-9);
    ASSERT_NEAR(pool_clearance(pool, (Vec3){0, 3.2, 1}), -0.2, 1e-9);
    pool_release(pool);
}

TEST(a_round_pool_has_its_radius_all_round) {
    Pool *pool = make_pool(POOL_ROUND, (Vec3){8, 8, 3}, NULL);
    for (int yaw = 0; yaw < 360; yaw += 7)
        ASSERT_NEAR(pool_range(pool, pose_at(0, 0, 1.5, 0, yaw), yaw % 2 * 10), 4, 1e-3);
    ASSERT_NEAR(pool_range(pool, pose_at(3, 0, 1.5, 0, 90), 0), sqrt(7), 1e-3);
    ASSERT_NEAR(pool_range(pool, pose_at(3, 0, 1, -90, 0), 10), 2, 1e-6);
    ASSERT_NEAR(pool_clearance(pool, (Vec3){3, 4, 1}), -1, 1e-6);
    pool_release(pool);
}

TEST(a_mesh_pool_may_be_a_skin_or_have_thick_walls) {
    for (int thick = 0; thick < 2; thick++) {
        Pool *pool = l_shaped_pool(thick);
        ASSERT_NEAR(pool_range(pool, pose_at(-2, 1, 1, 0, 0), 0), 2, 1e-6);
        ASSERT_NEAR(pool_range(pool, pose_at(-2, -1, 1, 0, 0), 5), 7, 1e-6);
        ASSERT_NEAR(pool_range(pool, pose_at(-2, 1, 0.5, -90, 0), 20), 1.5, 1e-6);
        ASSERT_NEAR(pool_range(pool, pose_at(0.05, 1, 1, 0, 180), 5), 5.05, 1e-6);
        ck_assert(pool_range(pool, pose_at(0.05, 1, 1, 0, 0), 5) == 0);
        ASSERT_NEAR(pool_clearance(pool, (Vec3){-0.3, -0.4, 1}), 0.5, 1e-6);
        ASSERT_NEAR(pool_clearance(pool, (Vec3){0.1, 1, 1}), -0.1, 1e-6);
        pool_release(pool);
    }
}

TEST(a_mesh_above_the_water_is_refused_with_advice) {
    Mesh mesh = mesh_box((Vec3){4, 4, 2});
    Error error;
    ck_assert(!pool_new(&(PoolSpec){.shape = POOL_MESH, .place = pose_at(0, 0, -1, 0, 0)}, &mesh,
                        &error));
    ASSERT_CONTAINS(error.text, "lowers it by 2 m");
    mesh_free(&mesh);
}

static double ball_range(const Pool *pool, Pose sensor, double degrees, Vec3 centre) {
    Shape *ball = shape_new_sphere(0.5);
    Beam beam = {sensor, degrees * DEGREE, degrees * DEGREE, 50, 0};
    double range = beam_find(&beam, only((Body){ball, {centre, {1, 0, 0, 0}}, 9}), pool).range;
    shape_release(ball);
    return range;
}

TEST(the_pool_hides_things_only_from_a_beam_on_its_way_out) {
    Pool *pool = make_pool(POOL_BOX, (Vec3){10, 5, 1.5}, NULL);
    for (int degrees = 0; degrees <= 25; degrees += 25) {
        ck_assert_double_infinite(
            ball_range(pool, pose_at(0, 0, 1, 0, 0), degrees, (Vec3){6, 0, 1}));
        ASSERT_NEAR(ball_range(pool, pose_at(-5.1, 0, 1, 0, 0), degrees, (Vec3){0, 0, 1}), 4.6,
                    1e-6);
        ASSERT_NEAR(ball_range(pool, pose_at(0, 0, -0.1, 0, 0), degrees, (Vec3){3, 0, -0.1}), 2.5,
                    1e-6);
    }
    pool_release(pool);
}

TEST(the_surface_hides_the_dry_part_of_a_buoy_even_without_a_pool) {
    Pool *none = make_pool(POOL_NONE, (Vec3){0, 0, 0}, NULL);
    // Its nearest point is in the air, so the echo comes from its waterline, of radius 0.4.
    ASSERT_NEAR(ball_range(none, pose_at(0, 0, 0.2, 0, 0), 60, (Vec3){3, 0, -0.3}), hypot(2.6, 0.2),
                2e-3);
    pool_release(none);
}

typedef struct {
    const Beam *beam;
    bool round;
    double margin;
} Listener;

// Walks to the point and checks that it stays in the water, whose walls move out by the margin.
static double range_if_in_sight(const void *context, Vec3 point) {
    const Listener *listener = context;
    Vec3 eye = listener->beam->pose.position;
    double margin = listener->margin;
    if (!brute_in_beam(listener->beam, point, margin) || point.z < -margin || point.z > 2 + margin)
        return INFINITY;
    if (listener->round)
        return hypot(point.x, point.y) <= 3 + margin ? vec_distance(point, eye) : INFINITY;
    if (fabs(point.x) > 5 + margin || fabs(point.y) > 3 + margin)
        return INFINITY;
    // The eye is in the arm where y > 0, so a ray can only be hidden by the wall at x = 0.
    double y_at_wall = eye.y + (point.y - eye.y) * (margin - eye.x) / (point.x - eye.x);
    return point.x > margin && (y_at_wall > margin || point.y > margin) ? INFINITY
                                                                        : vec_distance(point, eye);
}

TEST(what_round_and_bent_pools_hide_agrees_with_brute_force) {
    const double spacing = 0.015;
    Pool *pools[] = {l_shaped_pool(true), make_pool(POOL_ROUND, (Vec3){6, 6, 2}, NULL)};
    Random random = {5};
    int partly_hidden = 0;
    for (int trial = 0; trial < 200; trial++) {
        bool round = trial % 2;
        Body body = {shape_new_mesh(random_triangles(&random, 4, 1.2, 1.2)),
                     pose_at(round ? 3.5 : 1.5, 0, 1, 0, 0), FIRST_BODY_ID};
        double y = random_between(&random, 0.1, 2), yaw = random_between(&random, -50, 10);
        Beam beam = {pose_at(-1.5, y, 1, 0, yaw), 50 * DEGREE, 30 * DEGREE, 30, 0};
        double found = beam_find(&beam, only(body), pools[round]).range;
        double inside =
            brute_least(&body, spacing, range_if_in_sight, &(Listener){&beam, round, -1e-3});
        double beside =
            brute_least(&body, spacing, range_if_in_sight, &(Listener){&beam, round, spacing});
        ck_assert_msg(found <= inside + 1e-3 && found >= beside - spacing,
                      "trial %d: %g is not between %g and %g", trial, found, beside, inside);
        partly_hidden +=
            found < INFINITY && found > beam_find(&beam, only(body), NULL).range + 0.02;
        shape_release(body.shape);
    }
    ck_assert_int_gt(partly_hidden, 15);
    pool_release(pools[0]);
    pool_release(pools[1]);
}
