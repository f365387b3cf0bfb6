#include "base/memory.h"
#include "geometry/beam.h"
#include "geometry/raycaster.h"
#include "support/suite.h"

static const float AHEAD[] = {1, 0, 0};

static Body body_at(Shape *shape, Vec3 position, Vec3 rpy, uint32_t id) {
    return (Body){shape, {position, quat_from_rpy(rpy)}, id};
}

static RayHit cast_ahead(const Surroundings *surroundings, Pose eye, double max) {
    RayHit hit;
    raycast(surroundings, &(RayBatch){eye, AHEAD, 1, max, NULL}, &hit);
    return hit;
}

TEST(a_wall_far_from_the_origin_keeps_its_range_and_names_the_point) {
    Pose eye = {{900000.25, -400000, 3}, quat_from_rpy((Vec3){0, 0, PI / 2})};
    Body wall = body_at(shape_new_mesh(mesh_box((Vec3){4, 1, 4})), (Vec3){900000, -399994.5, 3.5},
                        (Vec3){0, 0, 0}, 7);
    Surroundings around = {.moving = &wall, .moving_count = 1, .seabed = INFINITY};
    RayHit hit = cast_ahead(&around, eye, INFINITY);
    ASSERT_NEAR(hit.range, 5, 1e-5);
    ASSERT_NEAR(hit.normal[0], -1, 1e-6);
    ck_assert_uint_eq(hit.id, 7);
    Triangle met = mesh_triangle(&wall.shape->mesh, hit.triangle);
    Vec3 point = vec_along(vec_between(met.a, met.b, hit.u), vec_sub(met.c, met.a), hit.v);
    ASSERT_NEAR(vec_distance(point, (Vec3){0.25, -0.5, -0.5}), 0, 1e-5);

    ck_assert_uint_eq(cast_ahead(&around, eye, 4.9).id, ID_NOTHING);
    raycast(&around, &(RayBatch){eye, AHEAD, 1, 10, (float[]){4.9F}}, &hit);
    ck_assert(isinf(hit.range));
    around.own_id = 7;
    ck_assert_uint_eq(cast_ahead(&around, eye, 10).id, ID_NOTHING);
    shape_release(wall.shape);
}

TEST(an_eye_inside_a_sphere_sees_its_inside_and_one_under_the_seabed_sees_that) {
    Body ball = body_at(shape_new_sphere(2), (Vec3){0.5, 0, 0}, (Vec3){0, 0, 0}, 7);
    Surroundings around = {.moving = &ball, .moving_count = 1, .seabed = INFINITY};
    RayHit hit = cast_ahead(&around, POSE_IDENTITY, 10);
    ASSERT_NEAR(hit.range, 2.5, 1e-6);
    ASSERT_NEAR(hit.normal[0], -1, 1e-6);
    around.seabed = -1;
    hit = cast_ahead(&around, POSE_IDENTITY, 10);
    ck_assert(hit.range == 0 && hit.id == ID_SEABED);
    shape_release(ball.shape);
}

TEST(batches_agree_with_single_rays_all_round) {
    enum { BODIES = 60, ACROSS = 1201, RAYS = 9 * ACROSS };
    Shape *shapes[] = {shape_new_sphere(0.6), shape_new_mesh(mesh_box((Vec3){0.3, 2, 1})),
                       shape_new_mesh(mesh_cylinder(0.3, 0.5, 2))};
    Body bodies[BODIES];
    for (uint32_t i = 0; i < BODIES; i++) {
        double away = 3 + i % 7;
        bodies[i] = body_at(shapes[i % 3], (Vec3){away * cos(i), away * sin(i), 2 * sin(i * 2.3)},
                            (Vec3){i, i * 0.3, i * 0.7}, FIRST_BODY_ID + i);
    }
    Space *space = space_new(bodies, BODIES - 5);
    Surroundings around = {space, bodies + BODIES - 5, 5, 0, 2, NULL};
    Pose eye = {{0.1, 0.2, 0.3}, quat_from_rpy((Vec3){0.2, -0.1, 1})};
    Quat *turns = memory_new(RAYS, sizeof *turns);
    float *directions = memory_new(RAYS, 3 * sizeof *directions);
    for (size_t i = 0; i < RAYS; i++) {
        size_t row = i / ACROSS;
        turns[i] = quat_from_rpy((Vec3){0, 0.1 * (double)row - 0.4, 2 * PI * (double)i / ACROSS});
        Vec3 to = quat_rotate(turns[i], (Vec3){1, 0, 0});
        memcpy(&directions[3 * i], (float[]){(float)to.x, (float)to.y, (float)to.z},
               3 * sizeof(float));
    }
    RayHit *hits = memory_new(RAYS, sizeof *hits);
    raycast(&around, &(RayBatch){eye, directions, RAYS, 8, NULL}, hits);
    size_t on_bodies = 0, on_seabed = 0, wrong = 0;
    for (size_t i = 0; i < RAYS; i++) {
        Beam beam = {.pose = {eye.position, quat_multiply(eye.attitude, turns[i])}, .max = 8};
        Echo echo = beam_find(&beam, &around, NULL);
        double facing = 0;
        for (size_t axis = 0; axis < 3; axis++)
            facing -= hits[i].normal[axis] * directions[3 * i + axis];
        wrong += hits[i].id != echo.id ||
                 (echo.id != ID_NOTHING && (fabs(hits[i].range - echo.range) > 1e-3 ||
                                            fabs(facing - echo.incidence) > 0.03));
        on_bodies += echo.id >= FIRST_BODY_ID;
        on_seabed += echo.id == ID_SEABED;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(on_bodies > RAYS / 4 && on_seabed > RAYS / 20);
    free(hits);
    free(directions);
    free(turns);
    space_free(space);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        shape_release(shapes[i]);
}
