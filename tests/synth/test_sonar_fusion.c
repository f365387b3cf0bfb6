#include "support/suite.h"
#include "synth/sonar_fusion.h"

// One beam of 200 bins, each 0.1 m long, in water of level 10.
enum { BINS = 200, WATER = 10 };

static uint8_t real[BINS], ghost[BINS], shade[BINS], fused[BINS];

static void fuse(FusionMode mode, double guard, PoolEchoes pool) {
    for (size_t i = 0; i < BINS; i++)
        real[i] = real[i] ? real[i] : WATER;
    SonarPing ping = {.fusion = mode, .layout = {1, BINS, 0, 20, {0}}};
    sonar_fuse_picture(&ping, &(SonarReal){.levels = real, .guards = {guard}},
                       &(SonarEcho){ghost, shade, .explained = &pool}, fused);
}

TEST(a_ghosts_echo_darkens_only_what_is_behind_it_and_beyond_the_guard) {
    real[5] = real[20] = real[40] = real[90] = 200;
    ghost[30] = 150;
    ghost[20] = 100;
    memset(shade + 30, 60, 50);
    memset(shade + 80, 255, BINS - 80);
    fuse(FUSION_MIN, 1, (PoolEchoes){0});
    uint8_t expected[BINS];
    memset(expected, WATER, BINS);
    expected[5] = expected[20] = 200;
    expected[30] = 150;
    expected[40] = 140;
    ck_assert_mem_eq(fused, expected, BINS);
    fuse(FUSION_MIN, 4.01, (PoolEchoes){0});
    ck_assert_uint_eq(fused[40], 200);
    fuse(FUSION_VIRTUAL, 1, (PoolEchoes){0});
    ck_assert_mem_eq(fused, ghost, BINS);
}

TEST(open_takes_out_the_wall_and_its_reflections_but_never_inside_the_guard) {
    const PoolEchoes wall = {4.8F, 5.3F, 0, 0};
    real[30] = real[50] = real[100] = 200;
    fuse(FUSION_OPEN, 1, wall);
    ck_assert(fused[30] == 200 && fused[50] == WATER && fused[100] == WATER);
    fuse(FUSION_OPEN, 5.05, wall);
    ck_assert(fused[50] == 200 && fused[100] == WATER);
    fuse(FUSION_MIN, 1, wall); // whatever a world says
    ck_assert_mem_eq(fused, real, BINS);
    real[50] = WATER; // the wall is not where the pose puts it
    real[55] = 200;
    fuse(FUSION_OPEN, 1, wall);
    ck_assert_mem_eq(fused, real, BINS);
}

TEST(open_takes_out_the_floor_but_not_a_diver_over_it) {
    for (size_t i = 40; i < BINS; i++)
        real[i] = (uint8_t)(90 + i * 7 % 30);
    memset(real + 40, 30, 15); // where it begins
    memset(real + 100, 190, 15);
    fuse(FUSION_OPEN, 1, (PoolEchoes){0, 0, 4, 25});
    for (size_t i = 0; i < BINS; i++)
        if (i < 55 || (i >= 60 && i < 99) || i > 115)
            ck_assert_uint_eq(fused[i], WATER);
    ck_assert_mem_eq(fused + 100, real + 100, 15);
}

static SonarMemory memory;
static SonarReal heard;
static const SonarLayout USUAL = {3, 0, 0, 50, {-1, 0, 1}};

static Fused ping_one_beam(double time, float bearing, double range, double ghost_range) {
    SonarPing ping = {.time = time, .layout = {1, 0, 0, 50, {bearing}}};
    heard.ranges[0] = range;
    sonar_memory_note(&memory, &USUAL, &ping, (SonarGuard){1, 0.5, 0.2}, &heard);
    Fused result;
    sonar_fuse_ranges(&ping, &heard, &(SonarEcho){.ranges = &ghost_range, .pool = &(double){9}},
                      true, &result);
    return result;
}

TEST(a_blind_beam_never_becomes_far_and_each_bearing_has_its_own_memory) {
    sonar_memory_start(&memory);
    ASSERT_NEAR(ping_one_beam(100, 1, 2, 4).range, 2, 1e-9);
    ck_assert(isnan(ping_one_beam(101, 0.9F, NAN, 4).range));
    ASSERT_NEAR(ping_one_beam(101.1, 0.9F, NAN, 1.5).range, 1.5, 1e-9);
    ASSERT_NEAR(ping_one_beam(101.2, 0, NAN, 4).range, 4, 1e-9);
    ck_assert(isnan(ping_one_beam(101.3, 0, NAN, 9.5).range)); // beyond the pool
    ck_assert(isnan(ping_one_beam(0, 1, NAN, 4).range));       // a reboot ages nothing
    ASSERT_NEAR(ping_one_beam(2.5, 1, NAN, 4).range, 4, 1e-9);
}

TEST(the_guard_widens_by_the_way_swum_since_that_beam_last_heard) {
    sonar_memory_start(&memory);
    ping_one_beam(10, 1, INFINITY, 4);
    ASSERT_NEAR(heard.guards[0], 1 + 0.5 * (0.2 + 1), 1e-9);
    ping_one_beam(12, 1, NAN, 4);
    ping_one_beam(13, 0, 3, 4);
    ping_one_beam(14, 1, 3, 4);
    ASSERT_NEAR(heard.guards[0], 1 + 0.5 * (0.2 + 4), 1e-9);
}

TEST(one_damaged_time_does_not_age_a_beams_hit) {
    sonar_memory_start(&memory);
    ping_one_beam(100, 1, 0.5, 4);
    ck_assert_double_nan(ping_one_beam(0, 1, NAN, 4).range);
    ck_assert_double_nan(ping_one_beam(100.1, 1, NAN, 4).range);
    ck_assert_double_eq(ping_one_beam(102.1, 1, NAN, 4).range, 4);
}
