#include "command_link/sea_trial.h"

// clang-format off
TEST(a_usbl_fix_comes_after_the_round_trip_and_shows_where_the_target_was) {
    trial_run(9, 0.4, "robots:\n" BUOY("a", "[0, 0, 0]", "usbl: 0", SENDS("1", "to: b, fix: usbl"))
              BUOY("b", "[720, 960, 900]", "turnaround: 0.25", ""));
    const Fate *fate = trial_fate("a", FATE_FIX, 0);
    ASSERT_NEAR(fate->time, 1 + 2 * (1 + 0.032) + 0.25, 1e-9);
    ASSERT_NEAR(fate->fix.time, 1 + 1.032 + 0.25, 1e-9);
    ASSERT_NEAR(fate->fix.range, 1500, 1e-6);
    ASSERT_NEAR(vec_distance(fate->fix.position, (Vec3){720, 960, 900}), 0, 1e-6);
    ck_assert_uint_eq(trial_count("a", FATE_NO_FIX, LOSS_NO_ANSWER), 0);
}

TEST(a_usbl_s_error_grows_with_the_range_and_a_wrong_sound_speed_scales_it) {
    trial_run(2000, 100, "robots:\n"
              BUOY("a", "[0, 0, 50]", "usbl: 1, range_error: 0.3, sound_speed: 1515", "commands: [{at: 0, every: 2, send: {to: b, fix: usbl}}]")
              BUOY("b", "[1000, 0, 50]", SIMPLE, ""));
    double across = 0, along = 0;
    for (size_t i = 0; i < 1000; i++) {
        const Fix *fix = &trial_fate("a", FATE_FIX, i)->fix;
        across += pow(fix->position.y, 2) / 1000;
        along += pow(fix->range - 1010, 2) / 1000;
    }
    ASSERT_NEAR(sqrt(across), 1010 * DEGREE, 1.3);
    ASSERT_NEAR(sqrt(along), 0.3, 0.025);
}

// Sound that is bent downwards comes from above, so a target at the same depth seems shallower.
TEST(refraction_bends_a_usbl_fix) {
    World *world = trial_run(5, 1, "water: {temperature: [[0, 20], [1000, 0]], salinity: 35}\nrobots:\n"
                             BUOY("a", "[0, 0, 300]", "usbl: 0", SENDS("1", "to: b, fix: usbl")) BUOY("b", "[1000, 0, 300]", SIMPLE, ""));
    double above = sea_sound_speed(world->sea, (Vec3){0, 0, 290}, 0), here = sea_sound_speed(world->sea, (Vec3){0, 0, 300}, 0);
    double radius = here / ((above - here) / 10);
    ASSERT_NEAR(300 - trial_fate("a", FATE_FIX, 0)->fix.position.z, 1000 * 500 / radius, 1);
}

TEST(a_plain_modem_gets_only_a_range_and_silence_gives_no_fix) {
    trial_run(20, 1, "robots:\n"
              BUOY("a", "[0, 0, 5]", SIMPLE, "commands: [{at: 1, send: {to: b, fix: usbl}}, {at: 5, send: {to: c, fix: usbl}}]")
              BUOY("b", "[300, 0, 5]", SIMPLE, "") BUOY("c", "[3300, 0, 5]", SIMPLE, ""));
    ASSERT_NEAR(trial_fate("a", FATE_FIX, 0)->fix.range, 300, 1e-6);
    ck_assert(isnan(trial_fate("a", FATE_FIX, 0)->fix.position.x));
    ck_assert_uint_eq(trial_count("a", FATE_NO_FIX, LOSS_NO_ANSWER), 1);
    ck_assert_uint_eq(LOST("c", RANGE), 1);
}

static void ask_beacons(const char *third, const char *fourth) {
    trial_run(30, 0.5, "robots:\n" BUOY("a", "[130, 270, 40]", "beacons: [b, c, d, e]", SENDS("1", "fix: lbl"))
              BUOY("b", "[0, 0, 100]", SIMPLE, "") BUOY("c", "[500, 0, 90]", SIMPLE, "")
              BUOY("d", "%s", SIMPLE, "") BUOY("e", "%s", SIMPLE, ""), third, fourth);
}

TEST(lbl_needs_three_beacons_that_are_not_in_a_line) {
    ask_beacons("[0, 500, 100]", "[500, 500, 95]");
    ck_assert_uint_eq(RECEIVED("a"), 4);
    ASSERT_NEAR(vec_distance(trial_fate("a", FATE_FIX, 0)->fix.position, (Vec3){130, 270, 40}), 0, 1e-6);
    ask_beacons("[0, 500, 100]", "[0, 900, -5]");
    ck_assert_uint_eq(LOST("e", DRY), 1);
    ASSERT_NEAR(vec_distance(trial_fate("a", FATE_FIX, 0)->fix.position, (Vec3){130, 270, 40}), 0, 1e-6);
    ask_beacons("[0, 500, -5]", "[0, 900, -5]");
    ck_assert_uint_eq(trial_count("a", FATE_NO_FIX, LOSS_NO_ANSWER), 1);
    ask_beacons("[200, 0, 100]", "[-300, 0, 100]");
    ck_assert_uint_eq(trial_count("a", FATE_NO_FIX, LOSS_GEOMETRY), 1);
}
// clang-format on
