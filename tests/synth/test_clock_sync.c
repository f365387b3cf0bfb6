#include "base/maths.h"
#include "base/random.h"
#include "support/suite.h"
#include "synth/clock_sync.h"

#define LEAST_DELAY 0.004

// A source that sends at 10 Hz over a link with 20 ms of jitter, which stalls for 3 s in every 50.
typedef struct {
    ClockSync sync;
    Random random;
    double tick, rate, uptime, now, arrival;
    int reboots;
    double worst;
} Link;

static Link link_start(double tick, double rate, double uptime, uint64_t seed) {
    return (Link){clock_sync_start(tick * 0x1p32), {seed}, tick, rate, uptime, .now = 1000};
}

// Sets `reboots` and `worst` for this stretch.
static void run(Link *link, double seconds) {
    link->reboots = 0;
    link->worst = 0;
    for (long i = 0; i < lround(seconds * 10); i++) {
        link->now += 0.1;
        link->uptime += 0.1 * link->rate;
        double stall = greater(0, 3 - fmod(link->now + 20, 50));
        double jitter = -0.02 * log(random_between(&link->random, 1e-9, 1));
        link->arrival = greater(link->arrival, link->now + LEAST_DELAY + jitter + stall);
        uint32_t counter = (uint32_t)(uint64_t)(link->uptime / link->tick);
        ClockReading reading = clock_sync_add(&link->sync, counter * link->tick, link->arrival);
        ck_assert(reading.time <= link->arrival);
        link->reboots += reading.rebooted;
        link->worst = greater(link->worst, fabs(reading.time - link->now - LEAST_DELAY));
    }
}

TEST(offset_and_drift_are_found_under_jitter_and_bursts) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        double drift = seed % 2 ? 80e-6 : -2000e-6;
        Link link = link_start(1e-3, 1 / (1 + drift), 77, seed);
        run(&link, 60);
        ck_assert_int_eq(link.reboots, 0);
        run(&link, 300);
        ck_assert_int_eq(link.reboots, 0);
        ck_assert_double_lt(link.worst, 0.003);
        ASSERT_NEAR(link.sync.drift, drift, 20e-6);
    }
}

TEST(a_counter_that_wraps_has_not_rebooted) {
    const double ticks[] = {1e-3, 1e-6},
                 wraps[] = {CLOCK_WRAP_MILLISECONDS, CLOCK_WRAP_MICROSECONDS};
    for (size_t i = 0; i < 2; i++) {
        Link link = link_start(ticks[i], 1, wraps[i] - 70, 1);
        ASSERT_NEAR(link.sync.wrap, wraps[i], 1e-6);
        run(&link, 60);
        run(&link, 11);
        ck_assert_int_eq(link.reboots, 0);
        ck_assert_double_lt(link.worst, 0.003);
    }
}

TEST(a_reboot_is_reported_once_however_it_looks) {
    // The stamps go back; seem to leap on, across the wrap; and carry on, after a long silence.
    const double uptimes[] = {500, 4000, 0}, silences[] = {5, 5, 40}, restarts[] = {3, 3, 25};
    for (size_t i = 0; i < 3; i++) {
        Link link = link_start(1e-6, 1, uptimes[i], 2);
        run(&link, 20);
        link.now += silences[i];
        link.uptime = restarts[i];
        run(&link, i < 2 ? 0.1 : 2.5);
        ck_assert_int_eq(link.reboots, 1);
        run(&link, 2);
        ck_assert_int_eq(link.reboots, 0);
        run(&link, 60);
        ck_assert_int_eq(link.reboots, 0);
        ck_assert_double_lt(link.worst, 0.015);
    }
}

TEST(a_silence_a_backlog_at_the_start_and_reordering_are_no_reboot) {
    ClockSync sync = clock_sync_start(CLOCK_NEVER_WRAPS);
    const double pairs[][2] = {{0, 106}, {2, 106},     {4, 106},     {6, 106},
                               {8, 108}, {7.7, 108.1}, {600, 700.5}, {602, 702.5}};
    for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++)
        ck_assert(!clock_sync_add(&sync, pairs[i][0], pairs[i][1]).rebooted);
}

TEST(no_stamp_is_mapped_into_the_future) {
    ClockSync sync = clock_sync_start(CLOCK_NEVER_WRAPS);
    ck_assert(clock_sync_add(&sync, 5, 100).time == 100);
    ck_assert(clock_sync_add(&sync, NAN, 100.5).time == 100.5);
    ASSERT_NEAR(clock_sync_add(&sync, 5.25, 101).time, 100.25, 1e-9);
    ck_assert(clock_sync_add(&sync, 9, 101).time <= 101);
}
