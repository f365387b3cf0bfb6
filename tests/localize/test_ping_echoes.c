#include "base/maths.h"
#include "base/random.h"
#include "localize/ping_echoes.h"
#include "support/suite.h"

enum { SAMPLES = 1200 };

// A ring-down, and two echoes that rise in 4 cm and fade in 20.
static Echoes hear(double step, double background, double first, double second, uint64_t seed) {
    Random random = {seed};
    uint8_t samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        double range = (double)i * step;
        double level =
            background + (3 + background / 6) * random_normal(&random) + 400 * exp(-range / 0.07);
        level += 90 * clamp((range - first) / 0.04 + 0.5, 0, 1) * exp(-fabs(range - first) / 0.2);
        level +=
            150 * clamp((range - second) / 0.04 + 0.5, 0, 1) * exp(-fabs(range - second) / 0.2);
        samples[i] = (uint8_t)clamp(level, 0, 255);
    }
    return ping_echoes(samples, SAMPLES, step);
}

TEST(echoes_are_found_where_they_begin_over_any_background) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        double step = seed % 2 ? 0.00165 : 0.01, background = seed / 2 % 2 ? 8 : 50;
        Echoes echoes = hear(step, background, 0.7, 1.5, seed);
        ck_assert_uint_eq(echoes.count, 2);
        ASSERT_NEAR(echoes.ranges[0], 1.5, 0.025);
        ASSERT_NEAR(echoes.ranges[1], 0.7, 0.025);
        ck_assert_uint_eq(hear(step, background, 99, 99, seed).count, 0);
    }
}

TEST(only_the_sharpest_few_are_kept) {
    uint8_t samples[SAMPLES] = {0};
    const int levels[] = {60, 200, 80, 250, 70, 150, 100};
    for (size_t i = 0; i < 7; i++)
        memset(samples + 100 * (i + 1), levels[i], 10);
    Echoes echoes = ping_echoes(samples, SAMPLES, 0.01);
    const double expected[MOST_ECHOES] = {4, 2, 6, 7};
    ck_assert_uint_eq(echoes.count, MOST_ECHOES);
    for (size_t i = 0; i < MOST_ECHOES; i++)
        ASSERT_NEAR(echoes.ranges[i], expected[i], 1e-9);
    const double bad_steps[] = {0, -0.01, 1e-300, NAN, INFINITY};
    for (size_t i = 0; i < 5; i++)
        ck_assert_uint_eq(ping_echoes(samples, SAMPLES, bad_steps[i]).count, 0);
    ck_assert_uint_eq(ping_echoes(NULL, 0, 0.01).count, 0);
}
