#include "host/managers.h"
#include "managers/navigation/navigation.h"
#include "support/suite.h"

#include <stdio.h>

static Scene *scene;
static World *world;

static void close_world(void) {
    world_free(world);
    scene_free(scene);
    world = NULL;
    scene = NULL;
}

// `rest` is more of the scene, and `robot` the keys of one called v.
static void open_world(const char *rest, const char *robot) {
    char text[2048];
    Error error = {0};
    close_world();
    snprintf(text, sizeof text, "format: 1\n%s\nrobots: [{name: v, %s}]", rest, robot);
    scene = scene_parse("test.yaml", text, &error);
    world = scene ? world_new(scene, &(Notifier){0}, &error) : NULL;
    ck_assert_msg(world, "%s", error.text);
    managers_advance(world, 0);
}

static NavigationReading read_of(const char *name, size_t device, double time) {
    WorldRobot robot;
    managers_advance(world, (uint64_t)lround(time / world->step));
    ck_assert(world_robot_named(world, name, &robot));
    return *navigation_reading(world, &robot, device);
}

static NavigationReading read_at(size_t device, double time) {
    return read_of("v", device, time);
}

static void assert_vector(const double *values, Vec3 expected, double tolerance) {
    ck_assert_double_lt(vec_distance((Vec3){values[0], values[1], values[2]}, expected), tolerance);
}

TEST(an_imu_at_rest_feels_gravity_along_its_own_axes) {
    open_world("", "model: kinematic, rpy: [0, 30, 90], sensors: [{type: imu}, "
                   "{type: imu, rpy: [180, 0, 0]}]");
    assert_vector(read_at(0, 1).values, (Vec3){9.81 / 2, 0, -9.81 * sqrt(3) / 2}, 1e-9);
    assert_vector(read_at(0, 1).values + 6, (Vec3){0, PI / 6, PI / 2}, 1e-9);
    assert_vector(read_at(1, 1).values, (Vec3){9.81 / 2, 0, 9.81 * sqrt(3) / 2}, 1e-9);
}

TEST(an_imu_on_the_nose_of_a_turning_vehicle_is_pulled_towards_its_middle) {
    open_world("", "model: kinematic, commands: [{at: 0, set: {yaw: 30}}], "
                   "sensors: [{type: imu, position: [2, 0, 0], rate: 50}]");
    NavigationReading reading = read_at(0, 5);
    assert_vector(reading.values, (Vec3){-2 * PI / 6 * PI / 6, 0, -9.81}, 0.004);
    assert_vector(reading.values + 3, (Vec3){0, 0, PI / 6}, 1e-9);
}

TEST(pressure_is_the_atmospheres_and_the_waters_weight) {
    open_world("water: {temperature: 20, salinity: 0}",
               "model: kinematic, position: [0, 0, 9], sensors: [{type: pressure, position: "
               "[0, 0, 1]}, {type: pressure, bias: 0.37, resolution: 0.25}]");
    ASSERT_NEAR(read_at(0, 0).values[0], 10, 1e-9);
    ASSERT_NEAR(read_at(0, 0).values[1], 101325 + 998.2 * 9.81 * 10, 100);
    ASSERT_NEAR(read_at(1, 0).values[0], 9.25, 1e-9);
    ASSERT_NEAR(read_at(1, 0).values[1], 101325 + 998.2 * 9.81 * 9.25, 100);
}

TEST(a_compass_and_its_field_agree_also_with_a_bias_in_an_enu_scene) {
    open_world("frame: enu", "model: kinematic, sensors: [{type: compass, bias: 5}]");
    NavigationReading reading = read_at(0, 0);
    ASSERT_NEAR(reading.values[0], 95 * DEGREE, 1e-9);
    ASSERT_NEAR(atan2(-reading.values[2], reading.values[1]), 95 * DEGREE, 1e-9);
}

TEST(a_gps_has_a_fix_only_at_the_surface) {
    open_world("origin: {lat: 0, lon: 10}",
               "model: kinematic, position: [1105.74, 0, 1], sensors: [{type: gps, position: "
               "[0, 0, -1]}], commands: [{at: 1, set: {heave: 1}}]");
    NavigationReading reading = read_at(0, 0.5);
    ck_assert(reading.valid);
    ASSERT_NEAR(reading.values[0], 1105.74, 1e-9);
    ASSERT_NEAR(reading.values[2] / DEGREE, 0.01, 1e-6); // a degree is 110.574 km there
    ASSERT_NEAR(reading.values[3] / DEGREE, 10, 1e-9);
    reading = read_at(0, 2);
    ck_assert(!reading.valid && isnan(reading.values[0]) && reading.number == 21);
}

TEST(a_dvl_reads_speed_over_the_ground_until_the_bottom_is_out_of_reach) {
    open_world(
        "seabed: {depth: 20}",
        "model: kinematic, position: [0, 0, 10], rpy: [0, 0, 40], commands: [{at: 0, set: "
        "{surge: 1, heave: -0.5}}], sensors: [{type: dvl, beam: 0, max: 14, rpy: [0, 0, 90], "
        "velocity: {bias: [0.01, 0, 0]}}]");
    NavigationReading reading = read_at(0, 2);
    assert_vector(reading.values, (Vec3){0.01, -1, -0.5}, 1e-9);
    ASSERT_NEAR(reading.values[3], 11, 1e-5);
    ck_assert(read_at(0, 5.8).valid && !read_at(0, 6).valid); // 14 m at 22.5 degrees is 12.93 m
}

TEST(a_sensor_keeps_its_rate_and_latency_and_sticks_falls_silent_and_mends) {
    open_world("", "model: kinematic, sensors: [{name: p, type: pressure, rate: 2, latency: 1.2}], "
                   "commands: [{at: 0, set: {heave: 1}}, {at: 5, fault: {stuck: p}}, "
                   "{at: 8, fault: {silent: p}}, {at: 12, fault: {mend: p}}]");
    ck_assert_uint_eq(read_at(0, 1.1).number, 0);
    const double cases[][3] = {
        {3.18, 1.5, 1.5}, {3.2, 2, 2}, {7.5, 6, 3.5}, {11, 6.5, 3.5}, {13, 11.5, 11.5}};
    for (size_t i = 0; i < 5; i++) {
        NavigationReading reading = read_at(0, cases[i][0]);
        ASSERT_NEAR(reading.time, cases[i][1], 1e-9);
        ASSERT_NEAR(reading.values[0], cases[i][2], 1e-9);
    }
}

TEST(noise_follows_the_seed_and_differs_between_vehicles_and_axes) {
    const char *robot = "model: kinematic, count: 2, sensors: [{type: imu, gyro: {noise: 2}}]";
    double first[3], squares = 0;
    for (int i = 0; i < 3; i++) {
        open_world(i < 2 ? "seed: 1" : "seed: 2", robot);
        first[i] = read_of("v-1", 0, 1).values[3];
    }
    ck_assert(first[0] == first[1] && first[1] != first[2]);
    ck_assert(read_of("v-2", 0, 1).values[3] != first[2] &&
              read_of("v-1", 0, 1).values[4] != first[2]);
    for (int i = 0; i < 1000; i++)
        squares += pow(read_of("v-1", 0, 1 + i / 10.0).values[5], 2);
    ASSERT_NEAR(sqrt(squares / 1000), 2 * DEGREE, 0.15 * DEGREE);
}

TEST(a_real_robot_gets_the_sensors_that_it_lacks) {
    Error error;
    open_world("", "sensors: [{type: imu}]");
    Ghost *ghost = world_add_ghost(world, &scene->robots[0], &error);
    ck_assert_uint_eq(read_at(0, 1).number, 0);
    for (int i = 1; i <= 2; i++) {
        world_place_ghost(world, ghost, (Pose){{0, 0, 1}, quat_from_rpy((Vec3){0, 0, 0.05 * i})});
        assert_vector(read_at(0, 1 + 0.1 * i).values + 3, (Vec3){0, 0, 0.5 * (i - 1)}, 1e-9);
    }
}

TEST(pressure_feels_the_waves_near_the_surface_and_not_in_the_deep) {
    open_world("waves: {height: 2, period: 8}",
               "model: kinematic, position: [0, 0, 3], sensors: [{type: pressure}, "
               "{type: pressure, position: [0, 0, 200]}]");
    double squares = 0, agreement = 0;
    for (int i = 0; i < 1000; i++) {
        double head = read_at(0, i).values[0] - 3;
        squares += head * head;
        agreement -= head * sea_surface(world->sea, (Vec3){0, 0, 0}, i);
        ASSERT_NEAR(read_at(1, i).values[0], 203, 0.005);
    }
    // The surface's deviation is a quarter of the height, and such a wave keeps 83 % at 3 m.
    ASSERT_NEAR(sqrt(squares / 1000), 0.5 * 0.8, 0.05);
    ck_assert_double_gt(agreement, squares);
}
