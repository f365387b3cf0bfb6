#include "base/random.h"
#include "support/suite.h"
#include "synth/guard.h"
#include "synth/paint.h"
#include "synth/stamp_clock.h"

TEST(no_speed_or_time_narrows_the_guard) {
    const double odd[] = {NAN, INFINITY, -INFINITY, -3, 0, 2};
    for (int i = 0; i < 36; i++)
        ck_assert(guard_widened(1, odd[i / 6], odd[i % 6]) >= 1);
    ck_assert_double_eq(guard_widened(1, 0.5, 3), 2.5);
}

TEST(a_scanning_sonar_is_blind_for_a_whole_turn) {
    Rhythm rhythm;
    rhythm_start(&rhythm);
    for (int ping = 0; ping < 1200; ping++) { // a turn in 8 s
        RealReading real = {.range = 3, .aim.bearing = angle_wrap(ping * 0.9 * DEGREE)};
        double gap =
            rhythm_note(&rhythm, &(SensorSpec){.type = SENSOR_PING360}, &real, ping * 0.02);
        ck_assert(gap > 7.4 && (ping < 450 || gap < 8));
    }
}

TEST(dropouts_lengthen_the_time_between_pings) {
    Rhythm rhythm;
    rhythm_start(&rhythm);
    const SensorSpec sensor = {.type = SENSOR_RANGE};
    rhythm_note(&rhythm, &sensor, &(RealReading){.range = 3}, 0);
    rhythm_note(&rhythm, &sensor, &(RealReading){.range = READING_INVALID}, 1);
    ck_assert_double_eq(rhythm_note(&rhythm, &sensor, &(RealReading){.range = 3}, 2), 2);
}

TEST(whatever_the_world_says_no_sample_inside_the_guard_is_erased) {
    Random random = {1};
    int erased = 0;
    for (int round = 0; round < 2000; round++) {
        uint8_t real[400], levels[400];
        for (size_t i = 0; i < sizeof real; i++)
            levels[i] = real[i] = (uint8_t)random_bits(&random);
        Stretch said[MOST_POOL_ECHOES];
        for (size_t i = 0; i < MOST_POOL_ECHOES; i++)
            said[i] = (Stretch){random_between(&random, 0, 2), random_between(&random, 2, 9)};
        double guard = random_between(&random, 0, 3),
               spacing = random_between(&random, 0.005, 0.05);
        erase_pool(levels, sizeof levels, said, MOST_POOL_ECHOES, guard,
                   &(PingSettings){.spacing = spacing});
        size_t guarded = (size_t)lesser(sizeof real, floor(guard / spacing) + 1);
        ck_assert_mem_eq(levels, real, guarded);
        erased += memcmp(levels, real, sizeof real) != 0;
    }
    ck_assert_int_gt(erased, 1500);
}

TEST(a_reboot_that_a_silence_hid_is_noticed_and_still_stamps_are_ignored) {
    StampClock clock = stamp_clock_start(CLOCK_NEVER_WRAPS);
    for (int i = 0; i < 30; i++)
        ck_assert(!stamp_clock_read(&clock, i / 10.0, 100 + i / 10.0).rebooted);
    int reboots = 0;
    for (int i = 0; i < 30; i++)
        reboots += stamp_clock_read(&clock, 20 + i / 10.0, 160 + i / 10.0).rebooted;
    ck_assert_int_eq(reboots, 1);
    ck_assert_double_eq(stamp_clock_age(&clock, 20 + 29 / 10.0, 170), 0);
}

TEST(a_coarse_pings_own_pulse_is_no_echo) {
    const uint8_t levels[] = {255, 8, 8, 8, 8, 8, 200, 8};
    ASSERT_NEAR(ping_first_echo((Ping){levels, sizeof levels, .spacing = 0.5}), 3, 1e-9);
}
