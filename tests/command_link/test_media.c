#include "command_link/sea_trial.h"

// clang-format off
#define EACH_SECOND "commands: [{at: 0, every: 1, send: {to: b, bytes: 30}}]"

TEST(radio_works_only_at_the_surface_and_in_both_directions_at_once) {
    trial_run(3, 1, "robots:\n"
              BUOY("a", "[0, 0, 0]", "medium: radio, bitrate: 2400, latency: 0.3", SENDS("1", "bytes: 30"))
              BUOY("b", "[2998, 0, 0.2]", "medium: radio", SENDS("1.3", "to: a, bytes: 1000"))
              BUOY("c", "[0, 90, 2]", "medium: radio", SENDS("1", "to: a, bytes: 1"))
              BUOY("d", "[0, 70, 2]", "medium: radio, position: [0, 0, -2]", ""));
    ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, 0)->time, 1 + 0.1 + 0.3 + 1e-5, 1e-8);
    ck_assert_uint_eq(RECEIVED("a"), 1);
    ck_assert_uint_eq(RECEIVED("d"), 1); // by its mast
    ck_assert_uint_eq(LOST("c", SUBMERGED), 1);
    ck_assert_uint_eq(LOST("a", SUBMERGED), 1);
}

TEST(a_satellite_reaches_anywhere_late_and_has_outages) {
    trial_run(100, 5, "robots:\n" BUOY("a", "[0, 0, 0]", "medium: satellite, latency: 20", EACH_SECOND)
              BUOY("b", "[400000, 0, 0]", "medium: satellite, outages: [{from: 30, until: 45}]", ""));
    ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, 0)->time, 20.1, 0.01);
    ck_assert_uint_eq(LOST("b", OUTAGE), 15);
    ck_assert_uint_eq(RECEIVED("b"), 65);
    trial_run(4000, 100, "robots:\n" BUOY("a", "[0, 0, 0]", "medium: satellite, outages: {share: 0.25, length: 4}", EACH_SECOND)
              BUOY("b", "[9, 0, 0]", "medium: satellite", ""));
    ASSERT_NEAR((double)LOST("b", OUTAGE) / 4000, 0.25, 0.045);
}

static void shine(const char *scene, const char *lamp, double distance) {
    trial_run(0.5, 0.5, "%s\nrobots:\n" BUOY("a", "[0, 0, 5]", "medium: optical, range: 40, %s", EACH_SECOND)
              BUOY("b", "[%g, 0, 5]", "medium: optical", ""), scene, lamp, distance);
}

TEST(light_needs_range_clear_water_and_a_line_of_sight) {
    shine("", "", 39);
    ck_assert_uint_eq(RECEIVED("b"), 1);
    shine("", "", 41);
    ck_assert_uint_eq(LOST("b", RANGE), 1);
    shine("water: {jerlov: 7C}", "", 20);
    ck_assert_uint_eq(LOST("b", TURBIDITY), 1);
    shine("water: {jerlov: 7C}", "", 3);
    ck_assert_uint_eq(RECEIVED("b"), 1);
    shine("obstacles: [{shape: sphere, radius: 0.05, position: [10, 0, 5]}]", "", 20);
    ck_assert_uint_eq(LOST("b", LINE_OF_SIGHT), 1);
    shine("", "beam: 60, rpy: [0, 0, 29]", 20);
    ck_assert_uint_eq(RECEIVED("b"), 1);
    shine("", "beam: 60, rpy: [0, 0, 31]", 20);
    ck_assert_uint_eq(LOST("b", LINE_OF_SIGHT), 1);
}

TEST(the_ideal_link_is_instant_and_loses_nothing) {
    trial_run(2, 0.3, "robots:\n" BUOY("a", "[0, 0, 900]", "medium: ideal", SENDS("1", "bytes: 4096"))
              BUOY("b", "[400000, 0, 5]", "medium: ideal", "count: 4, " SENDS("1", "hex: 00 ff 0a")));
    ck_assert_uint_eq(RECEIVED(NULL), 20);
    ck_assert(trial_fate("a", FATE_RECEIVED, 3)->time == 1);
    ck_assert_mem_eq(trial_fate("a", FATE_RECEIVED, 3)->packet->bytes, "\0\xff\n", 3);
}

static const char *complaint(const char *modem, const char *send) {
    return trial_complaint("robots:\n" BUOY("a", "[0, 0, 5]", "%s", SENDS("1", "%s")) BUOY("buoy", "[9, 0, 5]", SIMPLE, ""), modem, send);
}

TEST(what_could_never_be_sent_is_refused_with_its_place) {
    ASSERT_CONTAINS(complaint("", "to: bouy, bytes: 1"), "scene:3:");
    ASSERT_CONTAINS(complaint("", "to: bouy, bytes: 1"), "unknown address 'bouy'; did you mean 'buoy'?");
    ASSERT_CONTAINS(complaint("payload: 64", "bytes: 65"), "65 bytes is too large; 'm' carries 1 to 64");
    ASSERT_CONTAINS(complaint("", "bytes: 999999999"), "too large");
    ASSERT_CONTAINS(complaint("", "text: ''"), "scene:3:");
    ASSERT_CONTAINS(complaint("", "to: a, bytes: 1"), "cannot hear itself");
    ASSERT_CONTAINS(complaint("medium: radio", "to: buoy, bytes: 1"), "'buoy' has no modem that can hear 'a'");
    ASSERT_CONTAINS(complaint("", "modem: n, bytes: 1"), "'a' has no modem 'n'");
    ASSERT_CONTAINS(complaint("", "hex: abc"), "two hexadecimal digits");
    ASSERT_CONTAINS(complaint("", "text: a, bytes: 1"), "in one way");
    ASSERT_CONTAINS(complaint("", "fix: lbl"), "knows no beacons");
    ASSERT_CONTAINS(complaint("", "fix: usbl"), "of one robot");
    ASSERT_CONTAINS(complaint("beacons: [buoy, x, y]", "fix: lbl"), "unknown address 'x'");
    ASSERT_CONTAINS(complaint("medium: radio, preset: m16", "bytes: 1"), "only for an acoustic modem");
    ASSERT_CONTAINS(complaint("preset: delfis", "bytes: 1"), "delphis");
    ASSERT_CONTAINS(complaint("bitrate: 0", "bytes: 1"), "'bitrate'");
    ASSERT_CONTAINS(complaint("modulation: fsk", "bytes: 1"), "'source_level'");
}
// clang-format on
