#include "base/memory.h"
#include "base/random.h"
#include "fleet/sea_trial.h"

#include <stdio.h>

// A wedge whose point is 0.5 m ahead of its origin, and whose flat bottom is 0.2 m below it.
static const char WEDGE[] = "v -0.5 -0.3 -0.2\nv -0.5 0.3 -0.2\nv 0.5 0 -0.2\nv -0.3 0 0.2\n"
                            "f 1 2 3\nf 1 3 4\nf 2 4 3\nf 1 4 2\n";

static const struct {
    const char *hull;
    double ahead, below;
} HULLS[] = {{"shape: sphere, radius: 0.3", 0.3, 0.3},
             {"shape: capsule, radius: 0.15, length: 1.2", 0.6, 0.15},
             {"shape: box, size: [0.8, 0.5, 0.3]", 0.4, 0.15},
             {"shape: mesh, file: wedge.obj", 0.5, 0.2}};

// With no actuators it is pushed just as it is told.
static void write_vehicle(const char *name, const char *hull, double mass, double net,
                          double drag) {
    char text[512];
    snprintf(text, sizeof text,
             "format: 1\nhull: {%s}\nmass: %g\ninertia: [1, 1, 1]\nmunk: true\n"
             "added_mass: [5, 5, 5, 0.1, 0.1, 0.1]\nbuoyancy: {net: %g}\n"
             "drag: {linear: [%g, %g, %g, %g, %g, %g]}\n",
             hull, mass, net, drag, drag, drag, drag, drag, drag);
    scratch_text(name, text);
    scratch_text("wedge.obj", WEDGE);
}

// How far the hull stands out along a direction.
static double extent(const World *world, size_t vehicle, Vec3 direction) {
    Pose pose = world->fleet->crowd->bodies[vehicle].pose;
    Vec3 own = quat_rotate(quat_inverse(pose.attitude), direction);
    return vec_dot(pose_apply(pose, convex_support(&world->fleet->squads->hull, own)), direction);
}

TEST(every_hull_sinks_and_comes_to_rest_on_every_floor) {
    static const char *const floors[] = {
        "seabed: {depth: 3}",
        "seabed: {depth: 3, size: [8, 8], cell: 0.25, roughness: 0.0001}",
        "pool: {size: [8, 8, 3]}",
        "pool: {radius: 4, depth: 3}",
        "obstacles: [{shape: box, size: [8, 8, 1], position: [0, 0, 3.5]}]",
        "obstacles: [{shape: cylinder, radius: 3, height: 1, position: [0, 0, 3.5]}]"};
    for (size_t i = 0; i < COUNT_OF(HULLS) * COUNT_OF(floors); i++) {
        size_t hull = i % COUNT_OF(HULLS);
        write_vehicle("v.yaml", HULLS[hull].hull, 10, -10, 10);
        World *world = trial_world(
            0.02, "%s\nrobots: [{model: v.yaml, position: [0.1, 0, 2.2], rpy: [8, 8, 20]}]",
            floors[i / COUNT_OF(HULLS)]);
        trial_run(world, 10);
        const VehicleState *state = world->fleet->states;
        ck_assert_msg(fabs(state->pose.position.z - (3 - HULLS[hull].below)) < 0.004 &&
                          vec_length(state->velocity) < 0.01 &&
                          hypot(state->pose.position.x, state->pose.position.y) < 0.4,
                      "case %zu is at %g, %g, %g doing %g", i, state->pose.position.x,
                      state->pose.position.y, state->pose.position.z, vec_length(state->velocity));
        ck_assert_uint_ge(world->fleet->vehicles->collisions, 1);
        ck_assert_uint_le(world->fleet->vehicles->collisions, 2);
        trial_end(world);
    }
}

TEST(every_hull_is_held_by_every_wall) {
    scratch_text(
        "tank.obj",
        "v -3 -3 0\nv 3 -3 0\nv 3 3 0\nv -3 3 0\nv -3 -3 -4\nv 3 -3 -4\nv 3 3 -4\nv -3 3 -4\n"
        "f 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    static const char *const walls[] = {
        "pool: {size: [6, 6, 4]}", "pool: {radius: 3, depth: 4}", "pool: {file: tank.obj}",
        "obstacles: [{shape: sphere, radius: 500, position: [503, 0, 2]}]",
        "obstacles: [{shape: box, size: [0.01, 9, 9], position: [3.005, 0, 2]}]"};
    for (size_t i = 0; i < COUNT_OF(HULLS) * COUNT_OF(walls); i++) {
        write_vehicle("v.yaml", HULLS[i % COUNT_OF(HULLS)].hull, 10, 0, 20);
        World *world = trial_world(
            0.02,
            "%s\nrobots: [{model: v.yaml, position: [1.5, 0, 2], commands: [{set: {surge: 20}}]}]",
            walls[i / COUNT_OF(HULLS)]);
        double farthest = 0;
        for (int step = 0; step < 200; step++) {
            trial_run(world, 0.02);
            farthest = greater(farthest, extent(world, 0, (Vec3){1, 0, 0}));
        }
        ck_assert_msg(fabs(farthest - 3) < 0.012, "case %zu got to %g", i, farthest);
        trial_end(world);
    }
}

TEST(a_long_step_does_not_take_a_vehicle_through_a_thin_wall) {
    World *world = trial_world(
        0.5, "obstacles: [{shape: box, size: [0.01, 50, 50], position: [20.3, 0, 9]}]\n"
             "robots: [{model: remus100, position: [0, 0, 9], commands: [{set: {rpm: 1500}}]},\n"
             "  {model: kinematic, position: [0, 5, 9], speed: 8}]");
    trial_run(world, 20);
    for (size_t i = 0; i < 2; i++) {
        ASSERT_NEAR(world->fleet->states[i].pose.position.x, 19.8, 0.45);
        ck_assert_uint_ge(world->fleet->vehicles[i].collisions, 1);
    }
    trial_end(world);
}

TEST(a_buoyant_vehicle_is_held_under_ice_and_one_in_the_ground_is_put_on_it) {
    write_vehicle("v.yaml", HULLS[2].hull, 10, 10, 10);
    World *world = trial_world(
        0.02,
        "ice: {draft: 1, size: [20, 20]}\nseabed: {depth: 9, size: [20, 20], slope: [0.5, 0]}\n"
        "robots: [{model: v.yaml, position: [0, 0, 2]}, {model: kinematic, position: [2, 5, 11], "
        "speed: 0.001}]");
    trial_run(world, 8);
    ASSERT_NEAR(world->fleet->states[0].pose.position.z, 1.15, 0.004);
    ck_assert_str_eq(world_name_of(world, world->fleet->vehicles[0].touched[0]), "ice");
    Vec3 at = world->fleet->states[1].pose.position;
    ASSERT_NEAR((9 + 0.5 * at.x - at.z) / hypot(1, 0.5), 0.3, 0.01);
    trial_end(world);
}

TEST(the_pool_holds_only_what_starts_in_it_unless_the_scene_says) {
    World *world =
        trial_world(0.02, "pool: {size: [10, 10, 2]}\nrobots:\n"
                          "- {model: kinematic, position: [0, 0, 1], speed: 1}\n"
                          "- {model: kinematic, position: [0, 2, 1], speed: 1, in_pool: No}\n"
                          "- {model: kinematic, position: [-8, -2, 1], speed: 1}");
    trial_run(world, 20);
    ASSERT_NEAR(world->fleet->states[0].pose.position.x, 4.7, 0.002);
    ASSERT_NEAR(world->fleet->states[1].pose.position.x, 20, 1e-9);
    ASSERT_NEAR(world->fleet->states[2].pose.position.x, 12, 1e-9);
    trial_end(world);
}

TEST(an_obstacle_on_its_waypoints_pushes_a_vehicle_along) {
    World *world = trial_world(0.02, "obstacles: [{shape: box, size: [1, 9, 9], position: [-2, 0, "
                                     "5], waypoints: [[8, 0, 5]], speed: 0.5}]\n"
                                     "robots: [{model: bluerov2, position: [0, 0, 5]}]");
    trial_run(world, 12);
    ASSERT_NEAR(world->fleet->states->pose.position.x, 4 + 0.5 + 0.23, 0.01);
    ASSERT_NEAR(world->fleet->states->velocity.x, 0.5, 0.02);
    trial_end(world);
}

static double energy_of(const World *world, Vec3 *momentum) {
    double energy = 0;
    *momentum = (Vec3){0, 0, 0};
    for (size_t i = 0; i < world->fleet->count; i++) {
        const VehicleModel *model = world->fleet->vehicles[i].squad->model;
        const VehicleState *state = &world->fleet->states[i];
        energy += vehicle_kinetic_energy(model, state, (Vec3){0, 0, 0});
        *momentum = vec_along(*momentum, quat_rotate(state->pose.attitude, state->velocity),
                              model->mass + 5);
    }
    return energy;
}

TEST(any_two_hulls_keep_their_momentum_and_gain_no_energy) {
    for (size_t i = 0; i < COUNT_OF(HULLS) * COUNT_OF(HULLS); i++) {
        write_vehicle("a.yaml", HULLS[i % COUNT_OF(HULLS)].hull, 10, 0, 0);
        write_vehicle("b.yaml", HULLS[i / COUNT_OF(HULLS)].hull, 40, 0, 0);
        World *world =
            trial_world(0.005, "robots: [{model: a.yaml, position: [0, 0, 9]}, {model: b.yaml, "
                               "position: [1.5, 0.05, 9.03], rpy: [0, 0, 100]}]");
        world->fleet->states[0].velocity.x = 1;
        Vec3 momentum;
        double before = energy_of(world, &momentum);
        trial_run(world, 1.3);
        double after = energy_of(world, &momentum);
        ck_assert_msg(after < 0.95 * before && vec_distance(momentum, (Vec3){15, 0, 0}) < 0.1,
                      "case %zu: %g J became %g, and the momentum %g %g %g", i, before, after,
                      momentum.x, momentum.y, momentum.z);
        ck_assert_uint_ge(world->fleet->vehicles[0].collisions, 1);
        ck_assert_uint_eq(world->fleet->vehicles[0].collisions,
                          world->fleet->vehicles[1].collisions);
        trial_end(world);
    }
}

// Dense enough that some lists of neighbours overflow, and quick enough that they are renewed.
TEST(the_broad_phase_finds_just_the_pairs_that_brute_force_does) {
    World *world = trial_world(
        0.02, "robots: [{model: kinematic, motion: reported, radius: 0.1, count: 300}]");
    Fleet *fleet = world->fleet;
    Random random = {1};
    size_t touching = 0, wrong = 0;
    for (int step = 0; step < 40; step++) {
        for (size_t i = 0; i < fleet->count; i++) {
            Vec3 *at = &fleet->states[i].pose.position;
            double stride = step ? 0.1 : i % 2 ? 1.5 : 6;
            Vec3 by = {random_between(&random, -1, 1), random_between(&random, -1, 1),
                       random_between(&random, -1, 1)};
            *at = vec_along(step ? *at : (Vec3){0, 0, 20}, by, stride);
        }
        trial_run(world, 0.02);
        for (size_t i = 0; i < fleet->count; i++) {
            double nearest = INFINITY;
            for (size_t j = 0; j < fleet->count; j++)
                if (i != j)
                    nearest = lesser(nearest, vec_distance(fleet->states[i].pose.position,
                                                           fleet->states[j].pose.position));
            touching += nearest < 0.2;
            wrong +=
                fleet->vehicles[i].touched[0] ? nearest > 0.2 + CONTACT_RELEASE : nearest < 0.2;
        }
    }
    ck_assert_uint_gt(touching, 300);
    ck_assert_uint_eq(wrong, 0);
    trial_end(world);
}
