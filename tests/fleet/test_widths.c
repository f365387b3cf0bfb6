// The tuned code against the plain code, at every vector width and with threads.
#include "base/memory.h"
#include "base/width.h"
#include "fleet/sea_trial.h"
#include "managers/navigation/navigation.h"

#define RANGES                                                                                     \
    "{max: 9}, {rpy: [0, 0, 90], max: 30}, {rpy: [0, 0, 180], position: [-0.2, 0, 0]}, "           \
    "{rpy: [0, -90, 0]}, {rpy: [0, 60, 0], latency: 0.1}, {rpy: [10, -20, 200], rate: 3}, "        \
    "{rpy: [0, 5, 40], noise: {sigma: 0.02, dropout: 0.1}}, {rpy: [0, 0, -45], beam: 20, rate: "   \
    "1}, "                                                                                         \
    "{rpy: [0, 0, -90], max: 1}, {rpy: [0, -3, 20], min: 0.5}, "                                   \
    "{type: imu, rate: 100, accelerometer: {noise: 0.02}, gyro: {noise: 0.1, drift: 0.1}}"

// They cross each other, dive, surface, turn by autopilot and meet the walls.
#define CROWD                                                                                      \
    "robots:\n"                                                                                    \
    "- {model: bluerov2, count: 37, spacing: 1.2, position: [-4, -4, 1], sensors: [" RANGES "],\n" \
    "   commands: [{set: {surge: 60, yaw: 0.3}}, {at: 1, set: {heave: -60}}]}\n"                   \
    "- {model: bluerov2, count: 11, spacing: 1.1, position: [3.9, -3.5, 1], rpy: [0, 0, 180],\n"   \
    "   sensors: [" RANGES "], commands: [{set: {depth: 1.2, heading: 200, speed: 0.8}}]}\n"       \
    "- {model: remus100, count: 5, spacing: 2, position: [-5, -2, 2.5], sensors: [" RANGES "],\n"  \
    "   commands: [{set: {depth: 1, heading: 30, speed: 1.5}}]}\n"                                 \
    "- {model: twin-burger, count: 3, spacing: 2.5, position: [0, 4.6, 3],\n"                      \
    "   commands: [{set: {surge: 10, yaw: 1}}]}\n"                                                 \
    "- {model: otter, count: 2, position: [-7, 6, 0], commands: [{set: {surge: 50}}]}\n"

static World *run_crowd(const char *setting, double step, size_t width, size_t threads) {
    width_limit(width);
    World *world = trial_world(step, "%s" CROWD, setting);
    world->fleet->crew = threads > 1 ? crew_new(threads) : NULL;
    trial_run(world, 3);
    return world;
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void assert_close(const double *a, const double *b, size_t count, double tolerance) {
    for (size_t i = 0; i < count; i++)
        if (!same_bits(&a[i], &b[i], sizeof *a) && !(fabs(a[i] - b[i]) < tolerance))
            ck_abort_msg("reading %zu is %.17g, not %.17g", i, b[i], a[i]);
}

static void assert_same_imu(const World *plain, const World *tuned, size_t vehicle,
                            double tolerance) {
    const World *worlds[] = {plain, tuned};
    const NavigationReading *readings[2];
    for (size_t i = 0; i < 2; i++) {
        WorldRobot robot;
        ck_assert(
            world_robot_with_id(worlds[i], plain->fleet->first_id + (uint32_t)vehicle, &robot));
        readings[i] = navigation_reading(worlds[i], &robot, 0);
    }
    if (readings[0])
        assert_close(readings[0]->values, readings[1]->values, MOST_NAVIGATION_VALUES, tolerance);
}

// Motion has the same bits whatever the tolerance, which is for readings.
static void assert_same(const World *plain, const World *tuned, double tolerance) {
    const Fleet *a = plain->fleet, *b = tuned->fleet;
    for (size_t i = 0; i < a->count; i++) {
        ck_assert_msg(
            same_bits(&a->states[i], &b->states[i], offsetof(VehicleState, diverged)) &&
                same_bits(a->states[i].level, b->states[i].level, sizeof a->states->level),
            "%s went another way", a->vehicles[i].name);
        assert_same_imu(plain, tuned, i, tolerance);
    }
    for (size_t i = 0; i < a->squad_count; i++)
        assert_close(a->squads[i].readings, b->squads[i].readings,
                     a->squads[i].reading_size * a->squads[i].group->count, tolerance);
}

static void compare_widths(const char *setting, double step) {
    World *plain = run_crowd(setting, step, PLAIN_WIDTH, 1);
    size_t collisions = 0, near_hits = 0;
    for (size_t i = 0; i < plain->fleet->squads[0].group->count; i++) {
        collisions += plain->fleet->vehicles[i].collisions;
        for (size_t sensor = 0; sensor < 3; sensor++)
            near_hits += fleet_reading(plain->fleet, i, sensor)[1] < 2;
    }
    ck_assert_uint_gt(collisions, 0);
    ck_assert_uint_gt(near_hits, 0);
    World *narrowest = run_crowd(setting, step, 2, 1);
    assert_same(plain, narrowest, 1e-9);
    for (size_t width = 4; width <= WIDEST; width *= 2) {
        World *tuned = run_crowd(setting, step, width, width == 4 ? 3 : 1);
        assert_same(narrowest, tuned, 0);
        trial_end(tuned);
    }
    trial_end(narrowest);
    trial_end(plain);
}

TEST(every_width_matches_the_plain_code_in_open_water) {
    compare_widths("seabed: {depth: 3.6}\nwater: {current: [0.2, -0.1, 0]}\n", 0.03);
}

TEST(every_width_matches_the_plain_code_in_a_pool_with_steps_taken_in_parts) {
    compare_widths("pool: {size: [18, 17, 4]}\n"
                   "obstacles: [{shape: box, size: [1, 3, 3], position: [7.5, 0, 1.5]}]\n",
                   0.1);
}

TEST(every_width_matches_the_plain_code_under_waves_in_a_round_pool) {
    compare_widths("pool: {radius: 11, depth: 4}\n"
                   "waves: {height: 0.3, period: 3}\n",
                   0.05);
}

// Floats lose most out there, and the tree has several levels.
TEST(packets_miss_nothing_in_a_large_fleet_far_from_the_origin) {
    World *worlds[2];
    for (size_t i = 0; i < 2; i++) {
        width_limit(i == 0 ? PLAIN_WIDTH : WIDEST);
        worlds[i] = trial_world(
            0.1, "robots: [{model: bluerov2, count: 1103, spacing: 1.7, rpy: [0, 0, 13],\n"
                 "position: [450000, -400000, 50], commands: [{set: {surge: 9, yaw: 0.2}}],\n"
                 "sensors: [{max: 200}, {rpy: [0, 0.3, 100], position: [0, 2, 0], max: 200}, "
                 "{rpy: [0, 0, 211], max: 3}]}]\n");
        trial_run(worlds[i], 0.5);
    }
    ck_assert_double_lt(fleet_reading(worlds[0]->fleet, 0, 0)[1], 200);
    assert_same(worlds[0], worlds[1], 1e-6);
    trial_end(worlds[0]);
    trial_end(worlds[1]);
}
