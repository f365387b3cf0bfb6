#include "geometry/brute_force.h"
#include "geometry/raycaster.h"
#include "support/suite.h"

// Bent, as a map's meridians are, and with some nodes missing.
static Lattice rough_lattice(Random *random, size_t rows, size_t columns, double missing) {
    Lattice lattice = lattice_new(rows, columns);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            float *node = lattice.nodes[row * columns + column];
            double x = (double)row - (double)rows / 2, y = (double)column - (double)columns / 2;
            node[0] = (float)(x + 0.002 * y * y);
            node[1] = (float)(y * (1 - 0.003 * x));
            node[2] =
                random_between(random, 0, 1) < missing ? NAN : (float)random_between(random, 9, 11);
        }
    }
    return lattice;
}

// The same surface as loose triangles.
static Body mesh_twin(const Lattice *lattice) {
    Mesh mesh = {0};
    uint32_t width = (uint32_t)lattice->columns, count = (uint32_t)lattice->rows * width;
    for (uint32_t i = 0; i < count; i++) {
        const float *node = lattice->nodes[i];
        mesh_add_vertex(&mesh, (Vec3){node[0], node[1], isnan(node[2]) ? 10 : node[2]});
    }
    for (uint32_t i = 0; i + width + 1 < count; i++) {
        float(*at)[3] = lattice->nodes + i;
        if ((i + 1) % width == 0 || isnan(at[0][2] + at[1][2] + at[width][2] + at[width + 1][2]))
            continue;
        mesh_add_triangle(&mesh, i, i + 1, i + width);
        mesh_add_triangle(&mesh, i + width + 1, i + width, i + 1);
    }
    return (Body){shape_new_mesh(mesh), POSE_IDENTITY, ID_SEABED};
}

static RayHit cast_along(Body body, Pose eye) {
    RayHit hit;
    raycast(only(body), &(RayBatch){eye, (float[]){1, 0, 0}, 1, 1000, NULL}, &hit);
    return hit;
}

TEST(rays_cones_and_hulls_meet_a_relief_as_they_meet_its_triangles) {
    Random random = {7};
    Lattice lattice = rough_lattice(&random, 70, 23, 0.03);
    Body twin = mesh_twin(&lattice),
         body = {shape_new_relief(lattice, 1000), POSE_IDENTITY, ID_SEABED};
    size_t hits = 0, misses = 0;
    for (int i = 0; i < 400; i++) {
        Pose eye = pose_at(random_between(&random, -33, 33), random_between(&random, -9, 9), 7,
                           random_between(&random, -90, -15), random_between(&random, -180, 180));
        double expected =
            brute_ray(&twin, (Ray){eye.position, quat_rotate(eye.attitude, (Vec3){1, 0, 0})});
        double range = beam_find(&(Beam){eye, .max = 1000}, only(body), NULL).range;
        if (expected == INFINITY) {
            ck_assert(range == INFINITY && cast_along(body, eye).range == INFINITY);
            misses++;
        } else {
            ASSERT_NEAR(range, expected, 1e-9);
            ASSERT_NEAR(cast_along(body, eye).range, expected, 1e-3);
            hits++;
        }
        Beam cone = {eye, 0.5, 0.2, 50, 0};
        ASSERT_NEAR(lesser(beam_find(&cone, only(body), NULL).range, 99),
                    lesser(beam_find(&cone, only(twin), NULL).range, 99), 1e-9);
        Segment path = {eye.position, vec_add(eye.position, random_vector(&random, 1))};
        ASSERT_NEAR(shape_distance(body.shape, path, 99), shape_distance(twin.shape, path, 99),
                    1e-9);
    }
    ck_assert(hits > 200 && misses > 30);
    shape_release(body.shape);
    shape_release(twin.shape);
}

// z = 20 + x / 8, from -8 to 8 in x and y, with no data at (4, 4).
static Shape *ramp(double back) {
    Lattice lattice = lattice_new(17, 17);
    for (int row = 0; row < 17; row++)
        for (int column = 0; column < 17; column++)
            memcpy(lattice.nodes[row * 17 + column],
                   (float[]){(float)row - 8, (float)column - 8, 19 + (float)row / 8},
                   sizeof(float[3]));
    lattice.nodes[12 * 17 + 12][2] = NAN;
    return shape_new_relief(lattice, back);
}

TEST(a_seabed_is_solid_below_and_ice_above) {
    Shape *bed = ramp(1000), *ice = ramp(-0.3);
    ck_assert(!shape_holds(bed, (Vec3){2, 0, 20.24}) && shape_holds(ice, (Vec3){2, 0, 20.24}));
    ck_assert(shape_holds(bed, (Vec3){2, 0, 20.26}) && !shape_holds(ice, (Vec3){2, 0, 20.26}));
    ck_assert(shape_holds(bed, (Vec3){2, 0, 900}) && !shape_holds(ice, (Vec3){2, 0, -1}));
    ck_assert(!shape_holds(bed, (Vec3){9, 0, 900}) && !shape_holds(bed, (Vec3){4, 4, 900}));
    Beam buried = {pose_at(2, 0, 500, 0, 0), .max = 10};
    ck_assert(beam_find(&buried, only((Body){bed, POSE_IDENTITY, ID_SEABED}), NULL).range == 0);
    shape_release(bed);
    shape_release(ice);
}

TEST(a_depth_is_given_only_where_there_is_data) {
    Shape *bed = ramp(1000);
    double z = 0;
    ck_assert(relief_depth(bed->relief, (Vec3){-3.3, 1.7, 0}, &z) == RELIEF_FOUND);
    ASSERT_NEAR(z, 20 - 3.3 / 8, 1e-9);
    ck_assert(relief_depth(bed->relief, (Vec3){3.2, 4.1, 0}, &z) == RELIEF_FOUND);
    ASSERT_NEAR(z, 20 + 3.0 / 8, 1e-9);
    ck_assert(relief_depth(bed->relief, (Vec3){3.7, 4.1, 0}, &z) == RELIEF_HOLE);
    ck_assert(relief_depth(bed->relief, (Vec3){8.01, 0, 0}, &z) == RELIEF_OUTSIDE);
    shape_release(bed);
}

TEST(ranges_are_good_to_a_centimetre_at_fifty_kilometres) {
    enum { SIDE = 201 };
    const Vec3 slope = {0.01, -0.004, 0}; // z = 1000 + slope . place
    Lattice lattice = lattice_new(SIDE, SIDE);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            Vec3 at = {(row - 100) * 611.3, (column - 100) * 597.7, 0};
            memcpy(lattice.nodes[row * SIDE + column],
                   (float[]){(float)at.x, (float)at.y, (float)(1000 + vec_dot(slope, at))},
                   sizeof(float[3]));
        }
    }
    Body bed = {shape_new_relief(lattice, WORLD_REACH), POSE_IDENTITY, ID_SEABED};
    Random random = {3};
    for (int i = 0; i < 200; i++) {
        double bearing = random_between(&random, 0, 2 * PI);
        Vec3 at = {50e3 * cos(bearing), 50e3 * sin(bearing), 0};
        Pose eye = pose_at(at.x, at.y, 995 + vec_dot(slope, at), random_between(&random, -90, -3),
                           random_between(&random, -180, 180));
        Vec3 way = quat_rotate(eye.attitude, (Vec3){1, 0, 0});
        double expected = 5 / (way.z - vec_dot(slope, way));
        ASSERT_NEAR(beam_find(&(Beam){eye, .max = 1000}, only(bed), NULL).range, expected, 0.005);
        ASSERT_NEAR(cast_along(bed, eye).range, expected, 0.01);
    }
    shape_release(bed.shape);
}
