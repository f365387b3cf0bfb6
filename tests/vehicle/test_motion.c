#include "base/random.h"
#include "vehicle/craft.h"

#include <stdio.h>

static const char *const BUILT_IN[] = {"bluerov2", "remus100", "twin-burger", "otter"};

static Craft built_in(size_t index) {
    return craft_new(BUILT_IN[index], index == 3 ? 0 : 50);
}

TEST(added_mass_is_inside_the_mass_matrix) {
    Craft craft = craft_new(NEUTRAL_BALL "added_mass: [183, 0, 0, 0, 0, 0]\n", 10);
    craft_set(&craft, "surge", 19.3);
    craft_run(&craft, 10);
    ASSERT_NEAR(craft.state.velocity.x / 10, 0.1, 1e-12);
    ASSERT_NEAR(craft.state.pose.position.x, 5, 0.011);
}

TEST(a_passive_vehicle_tends_to_the_current) {
    for (size_t i = 0; i < 8; i++) {
        Craft craft = built_in(i % 4);
        craft.ambient.current = i < 4 ? (Vec3){0.3, 0, 0} : (Vec3){-0.18, 0.24, 0};
        craft_run(&craft, 200);
        ck_assert_double_lt(vec_distance(craft_velocity(&craft), craft.ambient.current), 0.002);
    }
}

static void kick(Craft *craft, Random *random, double size) {
    Vec3 *parts[] = {&craft->state.velocity, &craft->state.spin};
    for (size_t i = 0; i < 2; i++)
        *parts[i] = vec_scale(
            (Vec3){random_normal(random), random_normal(random), random_normal(random)}, size);
}

TEST(with_no_drag_a_tumbling_body_keeps_its_energy_and_never_gains_any) {
    const char *const files[] = {NEUTRAL_BALL "added_mass: [2, 30, 9, 0.1, 4, 1]\n",
                                 NEUTRAL_BALL "added_mass: [2, 30, 9, 0.1, 4, 1]\nmunk: false\n"};
    Random random = {1};
    for (size_t i = 0; i < 20; i++) {
        Craft craft = craft_new(files[i % 2], 1000);
        kick(&craft, &random, 1);
        double first = vehicle_kinetic_energy(&craft.model, &craft.state, (Vec3){0});
        craft_run(&craft, 60);
        ASSERT_NEAR(vehicle_kinetic_energy(&craft.model, &craft.state, (Vec3){0}), first,
                    first * 1e-9);
    }
}

// Of a vehicle that is neutral and under water.
static double whole_energy(const Craft *craft) {
    const VehicleModel *model = &craft->model;
    Vec3 lever = vec_sub(model->gravity_centre, model->buoyancy_centre);
    double raised = vec_length(lever) - quat_rotate(craft->state.pose.attitude, lever).z;
    return vehicle_kinetic_energy(model, &craft->state, (Vec3){0}) + model->mass * 9.81 * raised;
}

TEST(energy_never_grows_without_thrust) {
    Random random = {2};
    for (size_t i = 0; i < 18; i++) {
        Craft craft = built_in(i % 3);
        craft.step = 0.03;
        kick(&craft, &random, i < 9 ? 1 : 10); // the harder is a bad collision
        double first = whole_energy(&craft), least = first;
        for (int step = 0; step < 2000; step++) {
            craft_run(&craft, craft.step);
            // Position follows velocity by half a step, so a swing's energy ripples by that much.
            if (whole_energy(&craft) > least * 1.07)
                ck_abort_msg("%s gains energy at step %d", craft.model.name, step);
            least = lesser(least, whole_energy(&craft));
        }
        ck_assert_double_lt(whole_energy(&craft), first / 100);
    }
}

TEST(a_boat_that_is_dropped_or_sunk_comes_to_rest_at_its_waterline) {
    for (int depth = -3; depth <= 3; depth += 3) {
        Craft craft = craft_new("otter", depth);
        craft_run(&craft, 60);
        ck_assert_double_lt(vehicle_kinetic_energy(&craft.model, &craft.state, (Vec3){0}), 1e-12);
        double displaced =
            7541.4375 * craft.state.pose.position.z + 1508.2875 * craft_rpy(&craft).y;
        ASSERT_NEAR(displaced, 25 * 9.81, 0.01);
    }
}

TEST(nothing_breaks_at_ninety_degrees_of_pitch) {
    Craft craft = craft_new(NEUTRAL_BALL, 100);
    craft.state.spin.y = PI / 10;
    for (int quarter = 1; quarter <= 4; quarter++) {
        craft_run(&craft, 5);
        Vec3 nose = quat_rotate(craft.state.pose.attitude, (Vec3){1, 0, 0});
        Vec3 expected = {cos(quarter * PI / 2), 0, -sin(quarter * PI / 2)};
        ck_assert_double_lt(vec_distance(nose, expected), 1e-8);
    }
    for (size_t i = 0; i < 4; i++) {
        craft = built_in(i);
        craft.state.pose.attitude = quat_from_rpy((Vec3){0, PI / 2, 0});
        craft_set(&craft, "heading", 0);
        craft_run(&craft, 120);
        ASSERT_NEAR(craft_rpy(&craft).y, 0, 2 * DEGREE);
    }
}

TEST(a_ball_floats_as_deep_as_archimedes_says_and_rides_the_surface) {
    char text[256]; // a cap of half the radius holds 5/32 of a ball
    snprintf(text, sizeof text, BALL "buoyancy: {volume: %.12f}\ndrag: {linear: [0,0,200,0,0,0]}\n",
             10.0 / 1000 * 32 / 5);
    Craft craft = craft_new(text, 2);
    craft.ambient.density = 1000;
    craft.ambient.surface = -0.7;
    craft_run(&craft, 60);
    ASSERT_NEAR(craft.state.pose.position.z, -0.7 - 0.1, 1e-6);
}

TEST(above_the_water_a_vehicle_falls_and_its_thrusters_do_nothing) {
    Craft craft = craft_new("bluerov2", -100);
    craft_set(&craft, "surge", 100);
    craft_run(&craft, 1);
    ASSERT_NEAR(craft.state.velocity.x, 0, 1e-12);
    ASSERT_NEAR(craft.state.velocity.z, 13.5 * 9.81 / (13.5 + 18.68), 1e-9);
}

TEST(wind_drives_a_boat_until_the_water_holds_it_back) {
    Craft craft = craft_new("otter", 0);
    craft.ambient.wind = (Vec3){10, 0, 0};
    craft_run(&craft, 60);
    ASSERT_NEAR(craft.state.velocity.x, 0.2 * 100 / 77.55, 0.06);
    Craft deep = craft_new("bluerov2", 5);
    deep.ambient.wind = craft.ambient.wind;
    craft_run(&deep, 10);
    ck_assert_double_eq(deep.state.velocity.x, 0);
}

TEST(vehicles_settle_at_their_published_speeds) {
    const struct {
        const char *model, *input;
        double value, speed;
    } cases[] = {{"bluerov2", "surge", 100, 0.795},
                 {"remus100", "rpm", 1200, 2.009},
                 {"remus100", "rpm", 9999, 2.554}};
    for (size_t i = 0; i < 3; i++) {
        Craft craft = craft_new(cases[i].model, 20);
        craft_set(&craft, cases[i].input, cases[i].value);
        craft_run(&craft, 100);
        ASSERT_NEAR(craft.state.velocity.x, cases[i].speed, 0.001);
    }
}

TEST(an_impulse_goes_through_the_whole_mass_matrix) {
    Craft craft = craft_new(NEUTRAL_BALL "added_mass: [0, 30, 0, 0, 0, 5]\n", 10);
    craft.state.pose.attitude = quat_from_rpy((Vec3){0, 0, PI / 2});
    Vec3 nose = {0, 2, 10}, south = {-1, 0, 0}; // to starboard
    double mobility = 1.0 / 40 + 2 * 2 / 8.0;
    ASSERT_NEAR(vehicle_mobility(&craft.model, &craft.state, nose, south), mobility, 1e-12);
    vehicle_apply_impulse(&craft.model, &craft.state, nose, vec_scale(south, 4));
    ASSERT_NEAR(craft.state.velocity.y, 0.1, 1e-12);
    ASSERT_NEAR(craft.state.spin.z, 1, 1e-12);
    ASSERT_NEAR(vehicle_velocity_at(&craft.state, nose).x, -4 * mobility, 1e-12);
}

TEST(a_diverging_vehicle_is_stopped_where_it_last_made_sense_and_tells_once) {
    Craft craft = craft_new(NEUTRAL_BALL, 10);
    craft_set(&craft, "surge", 1000);
    int told = 0;
    for (int i = 0; i < 500; i++)
        told += !vehicle_step(&craft.model, &craft.state, &craft.ambient, 0.02);
    ck_assert(told == 1 && craft.state.diverged && pose_is_sane(craft.state.pose));
    ck_assert_double_eq(craft.state.velocity.x, 0);
    craft = craft_new("bluerov2", 10);
    craft.ambient.current.x = NAN;
    ck_assert(!vehicle_step(&craft.model, &craft.state, &craft.ambient, 0.02));
    ck_assert_double_eq(craft.state.pose.position.z, 10);
}

TEST(a_boat_lies_along_a_waves_slope_and_slides_down_it) {
    Craft craft = craft_new("otter", 0);
    craft.model.waterplane.load_position = (Vec3){0, 0, 0};
    craft.ambient.slope.y = 0.02; // the water falls away to starboard
    craft_run(&craft, 2);
    ASSERT_NEAR(craft_rpy(&craft).x, 0.02, 0.006);
    ASSERT_NEAR(craft.state.velocity.y, 80 * 9.81 * 0.02 / 162.5, 0.03);
}
