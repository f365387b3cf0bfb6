#include "host/managers.h"
#include "support/suite.h"

#include <stdio.h>

static Scene *scene;
static World *world;

static Ghost *haunt(const char *rest, const char *sensor) {
    char text[1024];
    snprintf(text, sizeof text, "format: 1\n%s\nrobots: [{name: r, radius: 0.4, sensors: [{%s}]}]",
             rest, sensor);
    Error error = {0};
    world_free(world);
    scene_free(scene);
    scene = scene_parse("test.yaml", text, &error);
    world = scene ? world_new(scene, &NOTIFY_STDERR, &error) : NULL;
    ck_assert_msg(world, "%s", error.text);
    return world_add_ghost(world, &scene->robots[0], &error);
}

static SenseReply sense(Ghost *ghost, double x, uint64_t number, bool jumped) {
    Pose pose = {{x, 0, 1}, {1, 0, 0, 0}};
    SenseRequest request = {.pose = pose,
                            .jumped = jumped,
                            .beam_count = 1,
                            .beams = {{.number = number, .pose = pose}}};
    SenseReply reply;
    managers_answer(world, ghost, &request, &reply);
    return reply;
}

static const char WALL[] =
    "obstacles: [{name: wall, shape: box, size: [0.002, 9, 9], position: [5, 0, 1]}]";

TEST(a_thin_wall_crossed_between_two_reports_gives_one_event) {
    Ghost *ghost = haunt(WALL, "");
    ASSERT_NEAR(sense(ghost, 3, 0, false).clearance, 1.599, 1e-6);
    SenseReply crossing = sense(ghost, 7, 0, false);
    ck_assert_uint_eq(crossing.contact_count, 1);
    ck_assert_str_eq(crossing.contacts[0], "wall");
    SenseReply beyond = sense(ghost, 8, 0, false);
    ck_assert_uint_eq(beyond.contact_count, 0);
    ASSERT_NEAR(beyond.least_clearance, -0.4, 1e-9);
    ck_assert_uint_eq(sense(ghost, 3, 0, false).contact_count, 1);
    ck_assert_uint_eq(sense(ghost, 7, 0, true).contact_count, 0);
}

TEST(rubbing_along_a_wall_is_one_event) {
    Ghost *ghost = haunt(WALL, "");
    size_t events = 0;
    for (int i = 0; i < 50; i++)
        events += sense(ghost, i % 2 ? 4.595 : 4.605, 0, false).contact_count;
    ck_assert_uint_eq(events, 1);
}

TEST(the_seabed_can_be_hit) {
    ck_assert_str_eq(sense(haunt("seabed: {depth: 1.3}", ""), 0, 0, false).contacts[0], "seabed");
}

TEST(too_close_reads_min_and_too_far_reads_clear) {
    Ghost *ghost = haunt(WALL, "min: 0.5, max: 4");
    ck_assert_double_eq(sense(ghost, 4.8, 0, false).readings[0].ghost, 0.5);
    ck_assert_double_eq(sense(ghost, 5, 0, false).readings[0].ghost, 0.5);
    ck_assert_double_infinite(sense(ghost, 0, 0, false).readings[0].ghost);
}

TEST(noise_has_the_asked_spread_steps_and_dropouts) {
    Ghost *ghost = haunt(WALL, "noise: {sigma: 0.05, resolution: 0.01, dropout: 0.2}");
    double sum = 0, squares = 0, count = 0;
    for (uint64_t number = 0; number < 10000; number++) {
        double range = sense(ghost, 0, number, false).readings[0].ghost;
        if (isnan(range))
            continue;
        ASSERT_NEAR(range * 100, round(range * 100), 1e-9);
        sum += range;
        squares += (range - 4.999) * (range - 4.999);
        count++;
    }
    ASSERT_NEAR(count, 8000, 160);
    ASSERT_NEAR(sum / count, 4.999, 0.003);
    ASSERT_NEAR(sqrt(squares / count), 0.05, 0.002);
}

TEST(noise_depends_on_the_seed_and_the_number_alone) {
    Ghost *ghost = haunt(WALL, "noise: 0.05");
    double first = sense(ghost, 0, 7, false).readings[0].ghost;
    ck_assert_double_ne(sense(ghost, 0, 8, false).readings[0].ghost, first);
    ck_assert_double_eq(sense(haunt(WALL, "noise: 0.05"), 0, 7, false).readings[0].ghost, first);
    char reseeded[256];
    snprintf(reseeded, sizeof reseeded, "seed: 2\n%s", WALL);
    ck_assert_double_ne(sense(haunt(reseeded, "noise: 0.05"), 0, 7, false).readings[0].ghost,
                        first);
}

TEST(a_surface_met_at_a_shallow_angle_gives_no_echo) {
    Ghost *steep = haunt("seabed: {depth: 2}", "rpy: [0, -30, 0], noise: {grazing: 20}");
    ASSERT_NEAR(sense(steep, 0, 0, false).readings[0].ghost, 2, 1e-9);
    Ghost *shallow = haunt("seabed: {depth: 2}", "rpy: [0, -15, 0], noise: {grazing: 20}");
    ck_assert_double_infinite(sense(shallow, 0, 0, false).readings[0].ghost);
}

TEST(a_fish_that_swims_through_a_still_hull_between_two_reports_is_a_collision) {
    Ghost *ghost = haunt("obstacles: [{name: fish, shape: sphere, radius: 0.1, speed: 2, "
                         "waypoints: [[0, -1, 1], [0, 9, 1]]}]",
                         "");
    ASSERT_NEAR(sense(ghost, 0, 0, false).clearance, 0.5, 1e-9);
    world_set_tick(world, (uint64_t)round(1 / WORLD_STEP));
    ck_assert_str_eq(sense(ghost, 0, 0, false).contacts[0], "fish");
    ASSERT_NEAR(sense(ghost, 0, 0, false).clearance, 0.5, 1e-9);
}

TEST(a_shallow_surface_that_is_too_close_still_reads_min) {
    Ghost *ghost =
        haunt("seabed: {depth: 1.05}", "rpy: [0, -15, 0], min: 0.5, noise: {grazing: 20}");
    ck_assert_double_eq(sense(ghost, 0, 0, false).readings[0].ghost, 0.5);
}
