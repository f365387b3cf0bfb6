#include "vehicle/craft.h"

// `size` is the length of a leg that suits it, and `near` how close it can come to a point.
static const struct {
    const char *name;
    double depth, dive, size, near;
} FLEET[] = {{"bluerov2", 10, 2, 6, 0.35},
             {"twin-burger", 10, 1, 6, 0.35},
             {"otter", 0, 0, 40, 1.6},
             {"remus100", 20, 10, 200, 5.5}};

static double leg_time(const Craft *craft, size_t index) {
    return FLEET[index].size / craft->model.handling.cruise;
}

TEST(depth_heading_and_speed_are_reached_without_much_overshoot) {
    for (size_t i = 0; i < 8; i++) {
        Craft craft = craft_new(FLEET[i / 2].name, FLEET[i / 2].depth);
        craft.step = i % 2 ? 0.1 : 0.02;
        double speed = craft.model.handling.cruise, dive = FLEET[i / 2].dive, deepest = 0;
        craft_set(&craft, "heading", 200);
        craft_set(&craft, "speed", speed);
        if (dive > 0)
            craft_set(&craft, "depth", FLEET[i / 2].depth + dive);
        for (int second = 0; second < 150; second++) {
            craft_run(&craft, 1);
            deepest = greater(deepest, craft.state.pose.position.z - FLEET[i / 2].depth);
            ck_assert_double_lt(craft.state.spin.z, 0.05); // the shorter way round
        }
        ASSERT_NEAR(craft_rpy(&craft).z, -160 * DEGREE, 0.2 * DEGREE);
        ASSERT_NEAR(craft.state.velocity.x, speed, 0.005);
        ASSERT_NEAR(craft.state.pose.position.z, FLEET[i / 2].depth + dive, 0.05);
        ck_assert_double_lt(deepest, dive * 1.06 + 0.05);
    }
}

TEST(depth_is_held_against_buoyancy) {
    for (size_t i = 0; i < 4; i += 3) {
        Craft craft = craft_new(FLEET[i].name, 20);
        craft.model.net_buoyancy = 3;
        craft_set(&craft, "speed", craft.model.handling.cruise);
        craft_set(&craft, "depth", 20);
        craft_run(&craft, 300);
        ASSERT_NEAR(craft.state.pose.position.z, 20, 0.02);
    }
}

TEST(waypoints_are_passed_in_order_across_a_current_and_a_patrol_goes_round_again) {
    for (size_t i = 0; i < 4; i++) {
        Craft craft = craft_new(FLEET[i].name, FLEET[i].depth);
        double size = FLEET[i].size, depth = FLEET[i].depth;
        const Vec3 points[] = {
            {size, 0, depth}, {size, size, depth + FLEET[i].dive}, {0, size, depth}, {0, 0, depth}};
        craft.ambient.current.y = craft.model.handling.cruise / 3;
        helm_follow(&craft.state, (Itinerary){4, points, true});
        size_t passed = 0;
        for (int tenth = 0; tenth < 10 * 8 * leg_time(&craft, i); tenth++) {
            craft_run(&craft, 0.1);
            passed += vec_distance(craft.state.pose.position, points[passed % 4]) < FLEET[i].near;
        }
        ck_assert_msg(passed >= 5, "%s passed %zu", FLEET[i].name, passed);
    }
}

TEST(station_is_kept_in_a_current_at_the_end_of_a_route) {
    const double within[] = {0.02, 0.02, 0.3, 60}; // the last can only circle
    for (size_t i = 0; i < 4; i++) {
        Craft craft = craft_new(FLEET[i].name, FLEET[i].depth);
        const Vec3 station = {-FLEET[i].size, 0, FLEET[i].depth + FLEET[i].dive};
        craft.ambient.current = (Vec3){0.08, -0.1, 0};
        helm_follow(&craft.state, (Itinerary){1, &station, false});
        craft_run(&craft, 60 + 3 * leg_time(&craft, i));
        for (int second = 0; second < 200; second++) {
            craft_run(&craft, 1);
            ck_assert_double_lt(vec_distance(craft.state.pose.position, station), within[i]);
        }
    }
}

TEST(a_hovering_vehicle_faces_its_heading_on_station_even_with_a_dead_thruster) {
    Craft craft = craft_new("bluerov2", 5);
    craft.ambient.current.x = 0.2;
    craft.state.health[0] = 0;
    helm_keep_station(&craft.state, (Vec3){1, 1, 6});
    craft_set(&craft, "heading", -120);
    craft_run(&craft, 60);
    ck_assert_double_lt(vec_distance(craft.state.pose.position, (Vec3){1, 1, 6}), 0.01);
    ASSERT_NEAR(craft_rpy(&craft).z, -120 * DEGREE, 0.01);
}

TEST(fins_hold_a_heading_while_the_propeller_has_its_own_order) {
    Craft craft = craft_new("remus100", 20);
    craft_set(&craft, "heading", 45);
    craft_set(&craft, "rpm", 1200);
    craft_run(&craft, 100);
    ASSERT_NEAR(craft_rpy(&craft).z, PI / 4, 0.01);
    ASSERT_NEAR(craft.state.velocity.x, 2.009, 0.005);
    craft_set(&craft, "rudder", 10);
    craft_run(&craft, 30);
    ck_assert_double_gt(craft.state.spin.z, 0.07);
}

TEST(an_order_to_one_thruster_or_a_stop_leaves_none_of_the_others_running) {
    for (int stops = 0; stops < 2; stops++) {
        Craft craft = craft_new("bluerov2", 5);
        craft_set(&craft, "speed", 0.5);
        craft_run(&craft, 5);
        if (stops)
            helm_stop(&craft.state);
        else
            craft_set(&craft, "thruster1", 1500);
        craft_run(&craft, 30);
        ck_assert_double_lt(vec_length(craft.state.velocity), 1e-3);
    }
}

TEST(a_vehicle_with_no_actuators_has_autopilots_too) {
    Craft craft = craft_new(NEUTRAL_BALL, 5);
    helm_keep_station(&craft.state, (Vec3){2, -1, 7});
    craft_run(&craft, 60);
    ck_assert_double_lt(vec_distance(craft.state.pose.position, (Vec3){2, -1, 7}), 0.01);
}
