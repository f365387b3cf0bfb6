#include "base/memory.h"
#include "managers/sonar/pinging.h"
#include "support/suite.h"
#include "synth/sonar_fusion.h"

#include <stdio.h>

// The sonar is 10 m deep at x = y = 0.
typedef struct {
    SonarPing ping;
    SonarEcho echo;
} Heard;

typedef struct {
    FusionMode fusion;
    uint64_t number;
    size_t threads;
} How;

static Heard heard[2];

static const Heard *hear(size_t slot, const char *things, const char *sensor, How how) {
    char *text = string_format("format: 1\n%s\nrobots: [{position: [0, 0, 10], sensors: [{%s}]}]",
                               things, sensor);
    Error error = {0};
    Scene *scene = scene_parse("test.yaml", text, &error);
    World *world = scene ? world_new(scene, &NOTIFY_STDERR, &error) : NULL;
    ck_assert_msg(world, "%s", error.text);
    const Device *device = &scene->devices[0].items[0];
    Heard *own = &heard[slot];
    own->ping = (SonarPing){.number = how.number,
                            .pose = scene->robots[0].start,
                            .fusion = how.fusion,
                            .layout = ((const SonarSpec *)device->settings)->layout};
    Pinging pinging;
    pinging_begin(&pinging, world, world_add_ghost(world, &scene->robots[0], &error), device,
                  &own->ping);
    Crew *crew = how.threads ? crew_new(how.threads) : NULL;
    sonar_echo_clear(&own->echo);
    own->echo = pinging_listen(&pinging, crew);
    crew_free(crew);
    pinging_end(&pinging);
    world_free(world);
    scene_free(scene);
    free(text);
    return own;
}

static const uint8_t *levels_of(const char *things, const char *sensor) {
    return hear(0, things, sensor, (How){0})->echo.levels;
}

static size_t first_lit(const uint8_t *levels, size_t from, size_t end) {
    while (from < end && levels[from] == 0)
        from++;
    return from;
}

static size_t first_dark(const uint8_t *levels, size_t from, size_t end) {
    while (from < end && levels[from] > 0)
        from++;
    return from;
}

// Its face is `range` ahead, turned by `yaw` about the point that the sonar looks at.
static const char *wall(double range, double yaw, double reflectivity, const char *water) {
    static char text[256];
    snprintf(text, sizeof text,
             "water: {%s}\nobstacles: [{shape: box, size: [1e-4, 9, 9], position: [%g, 0, 10], "
             "rpy: [0, 0, %g], reflectivity: %g}]",
             water, range, yaw, reflectivity);
    return text;
}

// One ray, bins of 1 m, and ten levels to the decibel.
#define PENCIL "type: imaging, beams: 1, beam: 0, bins: 20, max: 20, dynamic_range: 25.5, "

static double decibels_at(size_t bin, const char *things, const char *sensor) {
    uint8_t level = levels_of(things, sensor)[bin];
    ck_assert(level > 0 && level < 255);
    return (level - 255) / 10.0;
}

TEST(a_wall_at_5_05_m_starts_in_bin_50_of_100_over_10_m) {
    const uint8_t *levels =
        levels_of(wall(5.05, 0, 0.7, ""), "type: imaging, beams: 129, fov: 60, bins: 100, max: 10");
    const size_t middle = 64;
    ck_assert_uint_eq(first_lit(levels + middle * 100, 0, 100), 50);
    for (size_t beam = 0; beam < 129; beam++) // a beam hears up to 1.13 widths aside
        ASSERT_NEAR((double)first_lit(levels + beam * 100, 0, 100) + 0.5,
                    50.5 / cos(((double)beam - 64) * 60 / 129 * DEGREE), 1.3);
}

TEST(half_the_reflectivity_gives_half_the_intensity) {
    const char *sensor =
        "type: imaging, beams: 1, bins: 100, max: 10, tvg: 20, dynamic_range: 25.5";
    double whole = decibels_at(50, wall(5.05, 0, 0.8, ""), sensor);
    double half = decibels_at(50, wall(5.05, 0, 0.4, ""), sensor);
    ASSERT_NEAR(pow(10, (half - whole) / 10), 0.5, 0.012);
}

TEST(an_echo_falls_with_incidence_and_spreading) {
    const char *sensor = PENCIL "frequency: 1, tvg: 0, gain: 5";
    double square = decibels_at(2, wall(2.5, 0, 1, ""), sensor);
    ASSERT_NEAR(square, 5 - 20 * log10(2.5), 0.06);
    ASSERT_NEAR(decibels_at(2, wall(2.5, 60, 1, ""), sensor), square + 10 * log10(0.5), 0.11);
    ASSERT_NEAR(decibels_at(7, wall(7.5, 0, 1, ""), sensor), square - 20 * log10(3), 0.11);
}

// The coefficients, in dB/km, are arlpy's.
TEST(an_echo_is_absorbed_there_and_back) {
    const char *things = wall(15.5, 0, 1, "temperature: 10, salinity: 35");
    ASSERT_NEAR(decibels_at(15, things, PENCIL "frequency: 750, tvg: 20"), -0.031 * 222.255, 0.06);
    ASSERT_NEAR(decibels_at(15, things, PENCIL "frequency: 1200, tvg: 20"), -0.031 * 495.172, 0.06);
}

TEST(a_ball_at_the_edge_of_the_beam_is_heard_at_a_quarter_of_the_power) {
    const char *sensor = "type: imaging, beams: 1, beam: [0, 20], rays: 4000, bins: 10, max: 10, "
                         "tvg: 20, gain: 10, dynamic_range: 25.5";
    double ahead = decibels_at(
        5, "obstacles: [{shape: sphere, radius: 0.05, position: [5.5, 0, 10]}]", sensor);
    double below = decibels_at( // by 10 degrees
        5, "obstacles: [{shape: sphere, radius: 0.05, position: [5.4164, 0, 10.9551]}]", sensor);
    ASSERT_NEAR(below - ahead, 20 * log10(0.5), 0.2);
}

TEST(a_thin_pole_is_as_wide_as_the_beam) {
    const uint8_t *levels = levels_of(
        "obstacles: [{shape: box, size: [0.01, 0.01, 5], position: [5.5, 0, 10]}]",
        "type: imaging, beams: 41, fov: 10.25, beam: [2, 10], bins: 10, max: 10, tvg: 20, "
        "dynamic_range: 25.5");
    ASSERT_NEAR(levels[20 * 10 + 5] - levels[24 * 10 + 5], 30.1, 1.1); // 1 degree aside
    ck_assert_uint_eq(levels[16 * 10 + 5], levels[24 * 10 + 5]);
    ck_assert_uint_eq(levels[30 * 10 + 5], 0);
}

#define SIDESCAN "type: sidescan, bins: 1000, max: 25, dynamic_range: 100"

TEST(over_a_level_bed_port_and_starboard_agree) {
    const uint8_t *port = levels_of("seabed: {depth: 15.01}", SIDESCAN), *starboard = port + 1000;
    ck_assert_mem_eq(port, starboard, 1000);
    ck_assert_uint_eq(first_lit(port, 0, 1000), 200);
    ck_assert_uint_eq(first_dark(port, 200, 1000), 1000);
    for (size_t bin = 400; bin < 999; bin++) // no stripes between the rays
        ck_assert_int_le(abs(port[bin] - port[bin + 1]), 1);
}

#define BLOCK "obstacles: [{shape: box, size: [1, 1, 1], position: [0, 10.5, 14.5]}]"

// From 5 m up, the block's far top edge at 11 m hides the bed as far as 11 * 5 / 4 m.
TEST(a_1_m_block_has_the_shadow_that_geometry_gives) {
    const uint8_t *port = levels_of("seabed: {depth: 15}\n" BLOCK, SIDESCAN);
    const uint8_t *starboard = port + 1000;
    size_t begin = first_dark(starboard, 210, 1000), end = first_lit(starboard, begin, 1000);
    ASSERT_NEAR((double)begin * 0.025, hypot(11, 4), 0.05);
    ASSERT_NEAR((double)end * 0.025, hypot(13.75, 5), 0.05);
    ck_assert_uint_eq(first_dark(port, 210, 1000), 1000);
    ck_assert_uint_gt(starboard[436], port[436] + 10); // its face, at 10.9 m
}

TEST(a_virtual_block_casts_that_shadow_on_the_real_floor) {
    const Heard *own = hear(0, "pool: {size: [60, 60, 15]}\n" BLOCK, SIDESCAN, (How){0});
    uint8_t real[2000], fused[2000];
    for (size_t i = 0; i < 2000; i++)
        real[i] = i % 1000 < 200 ? 9 : 90;
    sonar_fuse_picture(&own->ping, &(SonarReal){.levels = real}, &own->echo, fused);
    ck_assert_mem_eq(fused, real, 1000 + 428); // up to the block's near top edge, at 10.77 m
    ck_assert_uint_gt(fused[1000 + 436], 90);
    for (size_t bin = 471; bin < 583; bin++) // 11.78 to 14.58 m
        ck_assert_uint_lt(fused[1000 + bin], 30);
    ck_assert_mem_eq(fused + 1588, real + 1588, 412);
}

TEST(speckle_is_exponential_and_follows_the_seed_whatever_the_threads) {
    const char *bed = "seabed: {depth: 15}", *speckled = SIDESCAN ", noise: {speckle: 1}";
    const uint8_t *plain = levels_of(bed, SIDESCAN);
    const uint8_t *rough = hear(1, bed, speckled, (How){.number = 7})->echo.levels;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < 2000; i++) {
        double ratio = i % 1000 < 250 ? 0 : pow(10, (rough[i] - plain[i]) / 25.5);
        sum += ratio;
        squares += ratio * ratio;
    }
    ASSERT_NEAR(sum / 1500, 1, 0.1);
    ASSERT_NEAR(squares / 1500, 2, 0.4);
    ck_assert_mem_ne(rough, rough + 1000, 1000);
    ck_assert_mem_eq(hear(0, bed, speckled, (How){.number = 7, .threads = 3})->echo.levels, rough,
                     2000);
    ck_assert_mem_ne(hear(0, bed, speckled, (How){.number = 8})->echo.levels, rough, 2000);
    ck_assert_mem_ne(
        hear(0, "seed: 5\nseabed: {depth: 15}", speckled, (How){.number = 7})->echo.levels, rough,
        2000);
}

TEST(the_pool_hides_in_min_echoes_in_virtual_and_is_gone_in_open) {
    const char *things = "pool: {size: [8.1, 8, 20]}\n"
                         "obstacles: [{shape: box, size: [1, 9, 9], position: [7.55, 0, 10]}]";
    const char *sensor = "type: imaging, beams: 1, bins: 100, max: 10";
    ck_assert_uint_eq(first_lit(levels_of(things, sensor), 0, 100), 100);
    const SonarEcho *echo = &hear(0, things, sensor, (How){.fusion = FUSION_VIRTUAL})->echo;
    ck_assert_uint_eq(first_lit(echo->levels, 0, 100), 40);
    ck_assert_uint_eq(first_lit(echo->levels, 44, 100), 100);
    echo = &hear(0, things, sensor, (How){.fusion = FUSION_OPEN})->echo;
    ck_assert_uint_eq(first_lit(echo->levels, 0, 100), 70);
    ASSERT_NEAR(echo->explained->wall_near, 4.05 - 0.08 - 0.0405, 0.005);
    ASSERT_NEAR(echo->explained->floor_far, 0, 1e-9);
}

TEST(in_open_a_diver_below_a_side_scan_is_not_taken_for_the_wall_beside_it) {
    const Heard *own = hear(0, "pool: {size: [60, 4, 16]}", SIDESCAN, (How){.fusion = FUSION_OPEN});
    uint8_t real[2000], fused[2000];
    memset(real, 9, sizeof real);
    memset(real + 80, 220, 5);   // the wall, at 2 m
    memset(real + 160, 200, 10); // the diver, at 4 m
    memset(real + 400, 150, 10); // a reflection, from outside the pool
    sonar_fuse_picture(&own->ping, &(SonarReal){.levels = real}, &own->echo, fused);
    ck_assert(fused[82] == 9 && fused[405] == 9);
    ck_assert_mem_eq(fused + 160, real + 160, 10);
}

TEST(too_close_is_never_clear) {
    const char *sensor = "type: imaging, beams: 1, bins: 100, min: 0.55, max: 10";
    ck_assert_uint_eq(first_lit(levels_of(wall(0.2, 0, 1, ""), sensor), 0, 100), 5);
    const char *around = "obstacles: [{shape: box, size: [30, 30, 30], position: [0, 0, 10]}]";
    ck_assert_uint_eq(first_lit(levels_of(around, sensor), 0, 100), 5);
    ASSERT_NEAR(hear(0, around, "type: profiler, min: 0.3", (How){0})->echo.ranges[9], 0.3, 1e-9);
}

TEST(a_multibeam_reads_the_nearest_point_in_each_beam) {
    const SonarEcho *echo =
        &hear(0, "seabed: {depth: 30}",
              "type: multibeam, beams: 8, fov: 160, beam: 2, rpy: [0, -90, 0], max: 50",
              (How){.threads = 2})
             ->echo;
    for (int beam = 1; beam < 7; beam++)
        ASSERT_NEAR(echo->ranges[beam], 20 / cos((abs(20 * beam - 70) - 1) * DEGREE), 1e-3);
    ck_assert(echo->ranges[0] == READING_CLEAR && echo->ranges[7] == READING_CLEAR);
    ck_assert_uint_gt(echo->levels[3], echo->levels[1]);
}

TEST(a_profilers_beams_run_from_port_to_starboard_and_miss_no_wire) {
    const SonarEcho *echo =
        &hear(0, "obstacles: [{shape: cylinder, radius: 0.001, height: 9, position: [0, 6, 10]}]",
              "type: profiler, beams: 180, beam: 2.1", (How){0})
             ->echo;
    for (size_t beam = 0; beam < 180; beam++) {
        if (beam == 134 || beam == 135) // 89 and 91 degrees
            ASSERT_NEAR(echo->ranges[beam], 5.999, 1e-3);
        else
            ck_assert(echo->ranges[beam] == READING_CLEAR);
    }
}
