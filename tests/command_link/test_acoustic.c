#include "base/memory.h"
#include "command_link/sea_trial.h"
#include "world/fleet.h"

#include <stdio.h>

// clang-format off
#define TO_B SENDS("5", "to: b, bytes: 32")

TEST(a_packet_takes_its_travel_time_and_its_time_on_the_air_whatever_the_step) {
    const double steps[] = {0.001, 0.02, 0.03, 0.7, 10};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        trial_run(7, steps[i], "water: {sound_speed: 1500}\nrobots:\n"
                  BUOY("a", "[0, 0, 20]", SIMPLE, SENDS("5.003", "to: b, bytes: 32"))
                  BUOY("b", "[900, 1200, 20]", SIMPLE, ""));
        ck_assert_uint_eq(RECEIVED(NULL), 1);
        ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, 0)->time - 5.003, 1.256, 1e-12);
    }
}

TEST(a_receiver_that_runs_away_is_caught_later_whatever_the_step) {
    for (int i = 0; i < 2; i++) {
        trial_run(8, i ? 0.02 : 0.7, "robots:\n"
                  BUOY("a", "[0, 0, 20]", SIMPLE, TO_B)
                  BUOY("b", "[1000, 0, 20]", SIMPLE, "commands: [{at: 0, set: {surge: 10}}]"));
        const Fate *fate = trial_fate("b", FATE_RECEIVED, 0);
        ASSERT_NEAR(fate->time, (1000 + 1500 * 5.256) / 1490, 1e-7); // 1500 (t - 5.256) = 1000 + 10 t
        ASSERT_NEAR(fate->closing, -10, 1e-9);
    }
    trial_run(8, 0.1, "robots:\n"
              BUOY("a", "[0, 0, 20]", SIMPLE, TO_B)
              BUOY("b", "[1000, 0, 20]", "doppler: 3", "commands: [{at: 0, set: {surge: 4}}]"));
    ck_assert_uint_eq(LOST("b", DOPPLER), 1);
}

TEST(sound_crosses_a_thermocline_at_each_layer_s_speed) {
    World *world = trial_run(7, 0.5, "water: {temperature: {surface: 25, deep: 5, depth: 100, thickness: 40}}\nrobots:\n"
                             BUOY("a", "[0, 0, 10]", SIMPLE, TO_B) BUOY("b", "[0, 0, 410]", SIMPLE, ""));
    double time = 0;
    for (int i = 0; i < 4000; i++)
        time += 0.1 / sea_sound_speed(world->sea, (Vec3){0, 0, 10.05 + 0.1 * i}, 0);
    ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, 0)->time, 5.256 + time, 1e-5);
    ck_assert(fabs(time - 400 / sea_sound_speed(world->sea, (Vec3){0, 0, 10}, 0)) > 1e-3);
}

static void send_two(double distance, double at) {
    trial_run(10, 0.25, "robots:\n"
              BUOY("a", "[-1500, 0, 20]", SIMPLE, TO_B) BUOY("b", "[0, 0, 20]", SIMPLE, "")
              BUOY("c", "[%g, 0, 20]", SIMPLE, SENDS("%.6f", "to: b, bytes: 32")), distance, at);
}

TEST(two_equally_strong_packets_that_overlap_at_the_receiver_are_both_lost) {
    send_two(1500, 5.255);
    ck_assert_uint_eq(LOST("b", COLLISION), 2);
    ck_assert_uint_eq(RECEIVED(NULL), 0);
    send_two(1500, 5.256);
    ck_assert_uint_eq(RECEIVED("b"), 2);
    send_two(1050, 5); // they overlap at the senders, but not here
    ck_assert_uint_eq(RECEIVED("b"), 2);
}

TEST(a_much_stronger_packet_is_captured) {
    send_two(30, 6);
    ck_assert_uint_eq(LOST("b", COLLISION), 1);
    ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, 0)->distance, 30, 1e-9);
}

TEST(a_packet_for_another_is_in_the_way_unless_it_is_in_another_band_or_channel) {
    const char *const others[] = {"channel: 0", "frequency: 27", "channel: 1", "frequency: 40"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        trial_run(10, 0.25, "robots:\n"
                  BUOY("a", "[-900, 0, 20]", SIMPLE, TO_B) BUOY("b", "[0, 0, 20]", SIMPLE, "")
                  BUOY("c", "[900, 0, 20]", "%s", SENDS("5", "to: d, bytes: 32"))
                  BUOY("d", "[2500, 0, 20]", "%s", ""), others[i], others[i]);
        ck_assert_uint_eq(LOST("b", COLLISION), i < 2);
        ck_assert_uint_eq(RECEIVED(NULL), i < 2 ? 1 : 2);
    }
}

TEST(a_sending_modem_hears_nothing) {
    const double starts[] = {5.744, 5.75, 6.25, 6.256}; // the packet is there from 6 to 6.256
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        trial_run(10, 1, "robots:\n" BUOY("a", "[0, 0, 20]", SIMPLE, TO_B)
                  BUOY("b", "[1500, 0, 20]", SIMPLE, SENDS("%g", "to: a, bytes: 32")), starts[i]);
        ck_assert_uint_eq(LOST("b", HALF_DUPLEX), i == 1 || i == 2);
        ck_assert_uint_eq(RECEIVED("b"), i == 0 || i == 3);
        ck_assert_uint_eq(RECEIVED("a"), 1);
    }
}

TEST(packets_queue_and_a_full_queue_refuses) {
    trial_run(10, 0.3, "robots:\n" BUOY("b", "[1500, 0, 20]", SIMPLE, "")
              BUOY("a", "[0, 0, 20]", "queue: 3, preamble: 0.1, overhead: 18, latency: 0.5",
                   "commands: [&c {at: 1, send: {to: b, bytes: 32}}, *c, *c, *c, *c]"));
    ck_assert_uint_eq(trial_count("a", FATE_REFUSED, LOSS_QUEUE_FULL), 2);
    for (size_t i = 0; i < 3; i++)
        ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, i)->time, 1 + 0.5 + 1 + 0.5 * (double)(i + 1), 1e-9);
}

TEST(a_simple_modem_loses_nothing_in_range_and_everything_beyond) {
    trial_run(500, 10, "wind: {speed: 25}\nrobots:\n"
              BUOY("a", "[0, 0, 20]", SIMPLE, "commands: [{at: 0, every: 1, send: {bytes: 32}}, {at: 0.5, send: {to: c, bytes: 1}}]")
              BUOY("b", "[-2100, 2100, 20]", SIMPLE, "") BUOY("c", "[3001, 0, 20]", SIMPLE, "")
              BUOY("d", "[0, 90000, 20]", SIMPLE, SENDS("1", "bytes: 1")));
    ck_assert_uint_eq(RECEIVED("b"), 498);
    ck_assert_uint_eq(RECEIVED(NULL), 498);
    ck_assert_uint_eq(LOST("c", RANGE), 1);
    ck_assert_uint_eq(LOST("d", RANGE), 1); // a broadcast that nobody heard
}

// At 25 kHz in this water, absorption is 4.9910 dB/km, and noise 38.548 dB in a wind of 5 m/s.
TEST(loss_rates_match_the_formulas) {
    const struct { const char *name; double decibels, ber; } cases[] = {
        {"bpsk", 6, 2.388e-3}, {"coherent-fsk", 10, 7.827e-4}, {"fsk", 10, 3.369e-3},
        {"bpsk-fading", 10, 2.327e-2}, {"fsk-fading", 10, 8.333e-2}};
    const double packets = 2000;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double snr = cases[i].decibels - 10 * log10(5000.0 / 1000);
        double level = snr + 45 + 4.9910 + 38.548 + 10 * log10(5000);
        int bytes = i < 3 ? 32 : 2;
        trial_run(packets, 100, "water: {temperature: 10, salinity: 35, sound_speed: 1500}\nwind: {speed: 5}\nrobots:\n"
                  BUOY("a", "[0, 0, 10]", "source_level: %.4f, modulation: %s", "commands: [{at: 0, every: 1, send: {to: b, bytes: %d}}]")
                  BUOY("b", "[1000, 0, 10]", SIMPLE, ""), level, cases[i].name, bytes);
        double expected = 1 - pow(1 - cases[i].ber, 8 * bytes);
        ck_assert_uint_eq(LOST("b", NOISE) + RECEIVED("b"), (size_t)packets);
        ASSERT_NEAR((double)LOST("b", NOISE) / packets, expected, 3.5 * sqrt(expected * (1 - expected) / packets));
        ASSERT_NEAR(trial_fate("b", FATE_RECEIVED, 0)->snr, snr, 2e-3);
    }
}

TEST(each_preset_loses_one_full_packet_in_ten_at_its_maker_s_range) {
    for (int i = 0; MODEM_PRESET_NAMES[i]; i++) {
        ModemSpec modem = modem_preset(i);
        trial_run(5000, 500, "water: {temperature: 10, salinity: 35, sound_speed: 1500}\nwind: {speed: 2}\nrobots:\n"
                  BUOY("a", "[0, 0, 10]", "preset: %s", "commands: [{at: 0, every: 5, send: {to: b, bytes: %d}}]")
                  BUOY("b", "[%g, 0, 10]", "preset: %s", ""),
                  MODEM_PRESET_NAMES[i], modem.payload, modem.range, MODEM_PRESET_NAMES[i]);
        ASSERT_NEAR((double)LOST("b", NOISE) / 1000, 0.1, 0.033);
    }
}

// The senders stand in a ring, so none is stronger. The throughput at a load G is G exp(-2 G).
TEST(pure_aloha_peaks_near_18_percent) {
    enum { SENDERS = 60, PACKETS = 3000 };
    const double loads[] = {0.2, 0.5, 1.2}, airtime = 0.256;
    double throughputs[COUNT_OF(loads)];
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        static char ring[SENDERS * 256];
        double period = SENDERS * airtime / loads[i], seconds = PACKETS * airtime / loads[i];
        for (int k = 0, length = 0; k < SENDERS; k++)
            length += sprintf(ring + length, BUOY("s%d", "[%g, %g, 20]", SIMPLE, "commands: [{at: 0, every: %g, send: {to: b, bytes: 32, jitter: %g}}]"),
                              k, 500 * cos(2 * PI * k / SENDERS), 500 * sin(2 * PI * k / SENDERS), period, period);
        trial_run(seconds, 16, "robots:\n" BUOY("b", "[0, 0, 20]", SIMPLE, "") "%s", ring);
        throughputs[i] = (double)RECEIVED("b") * airtime / seconds;
        ASSERT_NEAR(throughputs[i], loads[i] * exp(-2 * loads[i]), 0.02);
    }
    ck_assert(throughputs[1] > throughputs[0] && throughputs[1] > throughputs[2]);
}

TEST(a_ridge_casts_a_shadow_and_a_buoy_does_not) {
    const char *grid = scratch_text("ridge.asc", "ncols 5\nnrows 2\nxllcenter -1000\nyllcenter -250\ncellsize 500\n"
                                    "-100 -100 -30 -100 -100\n-100 -100 -30 -100 -100\n");
    for (int depth = 20; depth <= 100; depth += 80) {
        trial_run(8, 1, "seabed: {file: %s}\nobstacles: [{shape: sphere, radius: 1, position: [0, 100, 20]}]\nrobots:\n"
                  BUOY("a", "[0, -800, %d]", SIMPLE, TO_B) BUOY("b", "[0, 800, %d]", SIMPLE, ""), grid, depth, depth);
        ck_assert_uint_eq(LOST("b", TERRAIN), depth == 100);
        ck_assert_uint_eq(RECEIVED("b"), depth == 20);
    }
}

TEST(a_thermocline_hides_a_modem_that_even_water_would_not) {
    const char *const waters[] = {"temperature: 15", "temperature: {surface: 25, deep: 5, depth: 40, thickness: 80}"};
    for (size_t i = 0; i < 2; i++) {
        trial_run(9, 1, "water: {%s, salinity: 35}\nwind: {speed: 2}\nrobots:\n"
                  BUOY("a", "[0, 0, 10]", "preset: s2cr-18-34", SENDS("5", "to: b, bytes: 1024"))
                  BUOY("b", "[2000, 0, 40]", "preset: s2cr-18-34", ""), waters[i]);
        ck_assert_uint_eq(LOST("b", SHADOW_ZONE), i);
        ck_assert_uint_eq(RECEIVED("b"), 1 - i);
    }
}

// Its pulses come each 2 s, at 0.02 s past; of packets that come each second, half meet one.
TEST(a_sonar_in_the_band_spoils_the_packets_that_its_pulses_fall_on) {
    const int frequencies[] = {24, 200};
    for (size_t i = 0; i < 2; i++) {
        trial_run(21, 1, "robots:\n"
                  BUOY("a", "[-1425, 0, 20]", SIMPLE, "commands: [{at: 0, every: 1, send: {to: b, bytes: 32}}]")
                  BUOY("b", "[0, 0, 20]", SIMPLE, "")
                  "  - {name: ship, model: kinematic, position: [30, 0, 20], sensors: [{type: pinger, frequency: %d, rate: 0.5}]}\n",
                  frequencies[i]);
        ck_assert_uint_eq(LOST("b", INTERFERENCE), i ? 0 : 10);
        ck_assert_uint_eq(RECEIVED("b"), i ? 20 : 10);
    }
}

TEST(an_imaging_sonar_counts_as_a_pinger) {
    for (int frequency = 100; frequency <= 240; frequency += 140) {
        trial_run(7, 1, "robots:\n" BUOY("a", "[-150, 0, 20]", "frequency: %d", TO_B) BUOY("b", "[0, 0, 20]", "frequency: %d", "")
                  "  - {name: ship, model: kinematic, position: [30, 0, 20], sensors: [{type: multibeam, frequency: 240}]}\n",
                  frequency, frequency);
        ck_assert_uint_eq(LOST("b", INTERFERENCE), frequency == 240);
    }
}

TEST(a_modem_that_is_absent_dry_or_broken_hears_nothing) {
    trial_run(8, 0.5, "robots:\n  - {name: real, position: [9, 0, 1], sensors: [{type: modem}]}\n"
              BUOY("a", "[0, 0, 20]", SIMPLE, "commands: [{at: 1, send: {bytes: 1}}, {at: 2, send: {to: real, bytes: 1}}]")
              BUOY("b", "[50, 0, -3]", SIMPLE, "") BUOY("c", "[99, 0, 3]", SIMPLE, "commands: [{at: 0, fault: {silent: m}}]"));
    ck_assert_uint_eq(LOST("real", ABSENT), 1);
    ck_assert_uint_eq(LOST("b", DRY), 1);
    ck_assert_uint_eq(LOST("c", FAULT), 1);
}

TEST(a_broadcast_reaches_exactly_those_in_range) {
    World *world = trial_run(5, 1, "robots:\n" BUOY("a", "[237, -151, 5]", "range: 420", SENDS("1", "bytes: 1"))
                             BUOY("b", "[-400, -900, 5]", "range: 420", "count: 400, spacing: 90"));
    size_t near = 0;
    for (size_t i = 1; i <= 400; i++)
        near += vec_distance(fleet_start_of(world, i).position, (Vec3){237, -151, 5}) <= 420;
    ck_assert_uint_gt(near, 10);
    ck_assert_uint_eq(RECEIVED(NULL), near);
}
// clang-format on
