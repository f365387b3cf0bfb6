#include "command_link/sea_trial.h"
#include "world/fleet.h"

// clang-format off
// The drone is the second vehicle.
static Vec3 order(double seconds, const char *modem, const char *commands) {
    World *world = trial_run(seconds, 0.1, "robots:\n" BUOY("boss", "[-20, 0, 5]", "%s", "commands: [%s]")
                             BUOY("drone", "[0, 0, 5]", "%s", ""), modem, commands, modem);
    return world->fleet->states[1].pose.position;
}

#define SAY(at, text) "{at: " at ", send: {to: drone, text: \"" text "\"}}, "
#define ASSERT_AT(place, x, y, z) ASSERT_NEAR(vec_distance(place, (Vec3){x, y, z}), 0, 0.1)

TEST(a_drone_goes_where_it_is_told_and_reports) {
    ASSERT_AT(order(60, SIMPLE, SAY("1", "goto 30 -12.5 8 2") SAY("50", "REPORT")), 30, -12.5, 8);
    ck_assert_str_eq(trial_heard("boss"), "ok goto\nat 30 -12.5 8 100\n");
}

TEST(waypoints_are_passed_in_order) {
    Vec3 half_way = order(26, SIMPLE, SAY("1", "goto 40 0 5 2\\nthen 40 40 5\\n"));
    ASSERT_NEAR(half_way.x, 40, 1.5);
    ck_assert(half_way.y > 3 && half_way.y < 15);
    ASSERT_AT(order(60, SIMPLE, SAY("1", "goto 40 0 5 2\\nthen 40 40 5\\n")), 40, 40, 5);
}

TEST(a_drone_follows_holds_and_stops) {
    ASSERT_AT(order(60, SIMPLE, SAY("1", "follow 4")), -16, 0, 5);
    ASSERT_AT(order(60, SIMPLE, SAY("1", "follow boss 6")), -14, 0, 5);
    ASSERT_NEAR(order(60, SIMPLE, SAY("1", "goto 100 0 5 1") SAY("11", "hold")).x, 10, 0.5);
    ASSERT_NEAR(order(60, SIMPLE, SAY("1", "goto 100 0 5 1") SAY("11", "stop")).x, 10, 0.5);
}

TEST(bad_orders_are_answered_and_other_talk_is_ignored) {
    ASSERT_AT(order(20, SIMPLE, SAY("1", "goto 1 2") SAY("3", "goto 1 nan 3") SAY("5", "follow nobody") SAY("7", "goto 9 9 9 -1")
                    SAY("9", "hello") SAY("11", "ok goto") SAY("13", "tell nobody stop") SAY("15", "follow drone")), 0, 0, 5);
    ck_assert_str_eq(trial_heard("boss"), "no goto\nno goto\nno follow\nno goto\nno tell\nno follow\n");
    ASSERT_AT(order(20, "obeys: nobody", SAY("1", "goto 9 9 9")), 0, 0, 5);
    ck_assert_str_eq(trial_heard("boss"), "");
}

TEST(a_drone_obeys_only_its_masters) {
    trial_run(9, 0.1, "robots:\n" BUOY("a", "[9, 0, 5]", SIMPLE, SENDS("1", "to: drone, text: stop"))
              BUOY("b", "[0, 9, 5]", SIMPLE, SENDS("3", "to: drone, text: stop")) BUOY("drone", "[0, 0, 5]", "obeys: [b]", ""));
    ck_assert_str_eq(trial_heard("a"), "no stop\n");
    ck_assert_str_eq(trial_heard("b"), "ok stop\n");
}

// 0x81 is a goto in decimetres: to 300, -125, 80, at 2 m/s. 0x94 asks for a report.
TEST(orders_and_answers_fit_eight_bytes) {
    ASSERT_AT(order(60, "payload: 8", "{at: 1, send: {to: drone, hex: 81 2c01 83ff 5000 14}}, {at: 50, send: {to: drone, hex: 94 000000 00000000}}"), 30, -12.5, 8);
    ck_assert_mem_eq(trial_heard("boss"), "\xa4\0\0\0\0\0\0\0" "\xa0\xb8\x0b\x1e\xfb\x20\x03\x64", 16);
}

TEST(a_line_may_span_packets_but_not_a_lost_one) {
    ASSERT_AT(order(40, "payload: 8", SAY("1", "goto 12 ") SAY("1", "10 5 2\\n")), 12, 10, 5);
    trial_run(9, 0.1, "robots:\n"
              BUOY("boss", "[-20, 0, 5]", "payload: 8", "commands: [" SAY("1", "goto 120") SAY("2", "0 20 5 1") SAY("3", "0 2 1\\n") "]")
              BUOY("drone", "[0, 0, 5]", SIMPLE, "commands: [{at: 1.5, fault: {silent: m}}, {at: 2.5, fault: {mend: m}}]"));
    ck_assert_uint_eq(RECEIVED("drone"), 2);
    ck_assert_str_eq(trial_heard("boss"), "");
}

TEST(answers_to_a_broadcast_do_not_collide) {
    trial_run(20, 0.1, "robots:\n" BUOY("boss", "[-20, 0, 5]", SIMPLE, SENDS("1", "text: report"))
              BUOY("drone", "[0, 0, 5]", SIMPLE, "count: 9, spacing: 400"));
    ck_assert_uint_eq(RECEIVED("boss"), 9);
}

TEST(places_are_in_the_scene_s_frame) {
    World *world = trial_run(40, 0.1, "frame: enu\nrobots:\n" BUOY("boss", "[-20, 0, -5]", SIMPLE, "commands: [" SAY("1", "goto 10 20 -7 2") SAY("35", "report") "]")
                             BUOY("drone", "[0, 0, -5]", SIMPLE, ""));
    ASSERT_AT(world->fleet->states[1].pose.position, 20, 10, 7);
    ASSERT_CONTAINS(trial_heard("boss"), "at 10 20 -7 100");
}
// clang-format on
