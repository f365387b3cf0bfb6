#include "ocean/currents.h"
#include "ocean/magnetism.h"
#include "ocean/waves.h"
#include "support/suite.h"

TEST(the_ekman_spiral_matches_its_check_values) {
    const Vec3 northward = {0.1, 0, 0};
    ASSERT_NEAR(coriolis_parameter(45 * DEGREE), 1.03126e-4, 1e-9);
    Vec3 top = ekman_current(northward, 0.01, 1025, 45 * DEGREE, 0);
    ASSERT_NEAR(vec_length(top), 0.09607, 1e-5);
    ASSERT_NEAR(atan2(top.y, top.x), PI / 4, 1e-12);
    Vec3 lower = ekman_current(northward, 0.01, 1025, 45 * DEGREE, 13.926);
    ASSERT_NEAR(vec_length(lower), 0.09607 / M_E, 1e-5);
    ASSERT_NEAR(atan2(lower.y, lower.x), PI / 4 + 1, 1e-4);
    for (int side = -1; side <= 1; side += 2) {
        Vec3 transport = {0, 0, 0};
        for (int i = 0; i < 10000; i++)
            transport = vec_along(
                transport,
                ekman_current(northward, 0.01, 1025, side * 45 * DEGREE, (i + 0.5) * 0.02), 0.02);
        ASSERT_NEAR(transport.x, 0, 1e-4);
        ASSERT_NEAR(transport.y, side * 0.9460, 1e-4);
    }
}

TEST(a_gauss_markov_current_has_its_deviation_and_forgets_exponentially) {
    enum { COUNT = 20000 };
    const Wander wander = {{0.2, 0.1, 0}, 30};
    double squares = 0, across = 0, near = 0, far = 0, together = 0;
    for (int i = 0; i < COUNT; i++) {
        double time = i * 97.3;
        Vec3 now = wander_at(&wander, 5, time);
        ck_assert(now.z == 0);
        squares += now.x * now.x / COUNT;
        across += now.y * now.y / COUNT;
        together += now.x * now.y / COUNT;
        near += now.x * wander_at(&wander, 5, time + 6).x / COUNT;
        far += now.x * wander_at(&wander, 5, time + 30).x / COUNT;
    }
    ASSERT_NEAR(sqrt(squares), 0.2, 0.004);
    ASSERT_NEAR(sqrt(across), 0.1, 0.002);
    ASSERT_NEAR(together / (0.2 * 0.1), 0, 0.03);
    ASSERT_NEAR(near / squares, exp(-0.2), 0.015);
    ASSERT_NEAR(far / squares, exp(-1), 0.025);
    double first = wander_at(&wander, 5, 12).x;
    ck_assert(wander_at(&wander, 13, 12).x != first && wander_at(&wander, 5, 12).x == first);
}

static double integrated_height(const WaveSpec *spec) {
    double energy = 0;
    for (int i = 100; i < 30000; i++)
        energy += wave_spectrum(spec, i * 1e-3) * 1e-3;
    return 4 * sqrt(energy);
}

TEST(the_spectra_match_their_check_values) {
    WaveSpec developed = {0}, jonswap = {2, 2 * PI / 8, .gamma = 3.3};
    wave_spec_from_wind(&developed, 10);
    ASSERT_NEAR(developed.frequency, 0.8605, 1e-4);
    ASSERT_NEAR(integrated_height(&developed), 2.133, 1e-3);
    ASSERT_NEAR(wave_spectrum(&developed, 1), 8.1e-3 * 9.81 * 9.81 * exp(-0.74 * pow(0.981, 4)),
                1e-9);
    ASSERT_NEAR(wave_spectrum(&jonswap, jonswap.frequency), 0.98914, 1e-5);
    ASSERT_NEAR(integrated_height(&jonswap), 2.002, 1e-3);
    ASSERT_NEAR(wave_number(2 * PI / 8, 10), 0.088622, 1e-6);
    ASSERT_NEAR(wave_number(2, INFINITY), 4 / 9.81, 1e-12);
}

TEST(waves_have_the_significant_height_that_was_asked_for) {
    const WaveSpec specs[] = {{2, 2 * PI / 8, 3.3, 0, 0.3, INFINITY},
                              {0.05, 2 * PI / 1.2, 1, 2, 0, 1.5},
                              {6, 2 * PI / 12, 7, -1, 0.6, 40}};
    for (uint64_t i = 0; i < 9; i++) {
        enum { COUNT = 20000 };
        const WaveSpec *spec = &specs[i % 3];
        Waves waves;
        waves_make(&waves, spec, i);
        double squares = 0;
        for (int step = 0; step < COUNT; step++)
            squares +=
                pow(waves_lift(&waves, (Vec3){50e3, -20, 0}, step * 0.43 / spec->frequency), 2);
        ASSERT_NEAR(4 * sqrt(squares / COUNT) / spec->height, 1, 0.05);
    }
}

TEST(the_water_moves_with_its_surface_and_less_below) {
    Waves waves;
    waves_make(&waves, &(WaveSpec){1, 2 * PI / 8, 3.3, PI / 2, 0, 10}, 1);
    Vec3 at = {3, 4, 0};
    double rising = (waves_lift(&waves, at, 7.01) - waves_lift(&waves, at, 6.99)) / 0.02;
    ASSERT_NEAR(waves_velocity(&waves, at, 7).z, -rising, 1e-3);
    ASSERT_NEAR(waves_velocity(&waves, (Vec3){3, 4, 10}, 7).z, 0, 1e-5);
    ASSERT_NEAR(waves_velocity(&waves, at, 7).x, 0, 1e-9);

    double number = wave_number(1, INFINITY);
    Waves one = {1, INFINITY, {{0.5, 1, number, 0, {1, 0, 0}}}};
    ASSERT_NEAR(waves_velocity(&one, (Vec3){0, 0, 0}, 0).x, 0.5, 1e-6); // forward, under a crest
    ASSERT_NEAR(vec_length(waves_velocity(&one, (Vec3){5, 0, 12}, 3)), 0.5 * exp(-number * 12),
                1e-6);
}

TEST(a_dipole_matches_its_check_values) {
    const Dipole dipole = {{1, 2, 3}, {1, 2, 3}, {100, 0, 0}};
    ASSERT_NEAR(vec_distance(dipole_field(&dipole, (Vec3){6, 2, 3}), (Vec3){160e-9, 0, 0}), 0,
                1e-15);
    ASSERT_NEAR(vec_distance(dipole_field(&dipole, (Vec3){1, 2, 8}), (Vec3){-80e-9, 0, 0}), 0,
                1e-15);
    ck_assert(isfinite(vec_length(dipole_field(&dipole, dipole.from))));
}

TEST(a_pipe_is_the_sum_of_its_parts) {
    const Dipole pipe = {{-10, 1, 5}, {20, 7, 6}, {3, -2, 5}};
    const Vec3 places[] = {{0, 0, 2}, {25, 9, 5}, {-30, 12, 0}};
    for (size_t i = 0; i < 3; i++) {
        Vec3 sum = {0, 0, 0};
        for (int part = 0; part < 4000; part++) {
            Vec3 at = vec_between(pipe.from, pipe.to, (part + 0.5) / 4000);
            sum = vec_along(sum, dipole_field(&(Dipole){at, at, pipe.moment}, places[i]),
                            vec_distance(pipe.from, pipe.to) / 4000);
        }
        ASSERT_NEAR(vec_distance(dipole_field(&pipe, places[i]), sum) / vec_length(sum), 0, 1e-5);
    }
    ck_assert(vec_length(dipole_field(&pipe, pipe.to)) < 1e-2);
}

TEST(the_earths_field_stands_upright_at_the_geomagnetic_pole) {
    Vec3 pole = earth_field_at((GeoPoint){80.6 * DEGREE, -72.7 * DEGREE}); // its place in 2020
    ASSERT_NEAR(hypot(pole.x, pole.y), 0, 50e-9);
    ASSERT_NEAR(pole.z, 2 * 29806e-9, 20e-9);
    ck_assert(earth_field_at((GeoPoint){0, 17 * DEGREE}).x > 29e-6);
}

TEST(a_degree_is_as_long_as_on_wgs_84) {
    const GeoPoint origin = {45 * DEGREE, 179.999 * DEGREE};
    Vec3 near = geo_to_local(origin, (GeoPoint){45.002 * DEGREE, -179.999 * DEGREE});
    ASSERT_NEAR(near.x, 111132 * 0.002, 0.01);
    ASSERT_NEAR(near.y, 78847 * 0.002, 0.01);
    const Vec3 far = {-300e3, 400e3, 0};
    ASSERT_NEAR(vec_distance(geo_to_local(origin, geo_from_local(origin, far)), far), 0, 1e-6);
}

TEST(a_vanishing_wind_raises_no_waves) {
    WaveSpec spec = {.depth = INFINITY};
    wave_spec_from_wind(&spec, 1e-100);
    Waves waves;
    waves_make(&waves, &spec, 1);
    ck_assert(waves_lift(&waves, (Vec3){3, 4, 0}, 5) == 0);
}
