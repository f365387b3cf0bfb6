#include "vehicle/craft.h"

// So heavy that it hardly moves: its momentum sums up the thrust.
#define BOLLARD                                                                                    \
    "format: 1\nhull: {radius: 1}\nmass: 1e6\ninertia: [1e6, 1e6, 1e6]\nbuoyancy: {net: 0}\n"
#define MOTOR "actuators: [{name: motor, curve: [[-1, -16], [0, 0], [1, 100]], "

static double thrust_now(Craft *craft) {
    double before = craft->state.velocity.x;
    craft_run(craft, craft->step);
    return (craft->state.velocity.x - before) / craft->step * 1e6;
}

TEST(a_thruster_follows_its_curve_outside_its_dead_zone_and_inside_its_limits) {
    Craft craft = craft_new(BOLLARD MOTOR "dead_zone: 0.1}]\n", 10);
    const double cases[][2] = {{0.09, 0}, {0.5, 50}, {-0.25, -4}, {7, 100}, {NAN, 0}};
    for (size_t i = 0; i < 5; i++) {
        craft_set(&craft, "motor", cases[i][0]);
        ASSERT_NEAR(thrust_now(&craft), cases[i][1], 1e-6);
    }
}

TEST(a_thruster_lags_by_its_time_constant) {
    Craft craft = craft_new(BOLLARD MOTOR "lag: 2}]\n", 10);
    craft_set(&craft, "motor", 1);
    craft_run(&craft, 2);
    ASSERT_NEAR(thrust_now(&craft), 100 * (1 - exp(-1)), 0.3);
}

TEST(shares_span_the_pulses_of_a_t200) {
    Craft craft = craft_new("bluerov2", 10);
    helm_set_shares(&craft.model, &craft.state, (const double[]){1, -1, 0.05, 0.5}, 4);
    const double kgf[] = {5.25, -4.07, 0, 1.82};
    for (size_t i = 0; i < 4; i++)
        ASSERT_NEAR(craft.state.target[i], kgf[i] * 9.80665, 0.01);
}

TEST(a_force_on_one_axis_moves_no_other_even_past_the_limit) {
    const char *const axes[] = {"surge", "sway", "heave", "yaw"};
    for (size_t i = 0; i < 8; i++) {
        Craft craft = craft_new("bluerov2", 50);
        craft_set(&craft, axes[i % 4], i < 4 ? 10 : 1e4);
        craft_run(&craft, 2);
        Vec3 v = craft.state.velocity, spin = craft.state.spin;
        const double moves[] = {v.x, v.y, v.z, spin.z, spin.x, spin.y};
        for (size_t j = 0; j < 6; j++)
            ck_assert(j == i % 4 ? moves[j] > 0.1 : fabs(moves[j]) < 1e-9);
    }
}

TEST(with_a_dead_port_thruster_a_boat_turns_to_port) {
    Craft craft = craft_new("otter", 0);
    Error error;
    craft.state.health[helm_find_input(&craft.model, "left", &error)] = 0;
    craft_set(&craft, "surge", 100);
    craft_run(&craft, 5);
    ck_assert_double_lt(craft.state.spin.z, -0.1);
}

TEST(a_battery_runs_down_by_its_loads_and_then_gives_no_thrust) {
    // 0.5 x 100^1.5 and 100 make 600 W, so 1 Wh lasts 6 s.
    Craft craft = craft_new(BOLLARD MOTOR "watts: 0.5}]\nbattery: {capacity: 1, hotel: 100}\n", 10);
    craft_set(&craft, "motor", 1);
    craft_run(&craft, 3);
    ASSERT_NEAR(craft.state.charge, 1800, 1e-6);
    craft_run(&craft, 10);
    ASSERT_NEAR(craft.state.velocity.x * 1e6, 600, 2.1);
}

TEST(solar_panels_charge_at_the_surface_and_not_in_the_deep) {
    for (int depth = 0; depth <= 50; depth += 50) {
        Craft craft =
            craft_new(BALL "buoyancy: {net: 98.1}\nbattery: {capacity: 1, solar: 40}\n", depth);
        craft.ambient.sunlight = 500;
        craft.state.charge = 0;
        craft_run(&craft, 1);
        ASSERT_NEAR(craft.state.charge, depth ? 0 : 20, 1e-3);
    }
}

TEST(inputs_are_found_by_name_and_read_in_the_scenes_frame) {
    Craft craft = craft_new("otter", 0);
    Error error;
    ck_assert_int_eq(helm_find_input(&craft.model, "depth", &error), -1);
    ASSERT_CONTAINS(error.text, "otter has no input 'depth'; use one of: left, right, surge, yaw");
    ASSERT_NEAR(helm_read_value(&craft.model, INPUT_HEADING, FRAME_ENU, 0), PI / 2, 1e-12);
    ck_assert_double_eq(helm_read_value(&craft.model, INPUT_PUSH + YAW, FRAME_ENU, 3), -3);
}
