#include "base/maths.h"
#include "base/random.h"
#include "ocean/sound_path.h"
#include "support/suite.h"

// One gradient, cut into several layers.
static SoundLayers gradient_of(double surface, double gradient, double depth) {
    SoundLayers layers = {.count = 6};
    for (size_t i = 0; i < layers.count; i++) {
        layers.depths[i] = depth * (double)i / 5;
        layers.speeds[i] = surface + gradient * layers.depths[i];
    }
    return layers;
}

// Rays in one gradient are the geodesics of a hyperbolic plane.
static double arc_time(double surface, double gradient, double from, double to, double range) {
    double a = surface + gradient * from, b = surface + gradient * to;
    return acosh(1 + pow(gradient * hypot(range, to - from), 2) / (2 * a * b)) / fabs(gradient);
}

TEST(sound_goes_straight_through_even_water) {
    SoundLayers layers = sound_layers_fit((double[]){0, 5, 50}, (double[]){1500, 1500, 1500}, 3, 0);
    SoundPath path = sound_path(&layers, 910, 10, 1200);
    ASSERT_NEAR(path.time, 1, 1e-12);
    ASSERT_NEAR(path.dip, atan(0.75), 1e-12);
    ck_assert(path.loss == 0);
}

TEST(travel_times_in_a_gradient_are_those_of_arcs) {
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        double gradient = i % 2 ? 0.017 : -0.05;
        SoundLayers layers = gradient_of(1500, gradient, 1000);
        double from = random_between(&random, 300, 700), range = random_between(&random, 0, 5000);
        double to = i % 5 ? random_between(&random, 300, 700) : from;
        SoundPath path = sound_path(&layers, from, to, i % 7 ? range : (range = 0));
        ASSERT_NEAR(path.time, arc_time(1500, gradient, from, to, range), 1e-6);
        ASSERT_NEAR(path.loss, 0, 0.05);
    }
}

// The last ray grazes the surface, on a circle whose radius is the speed there over the gradient.
TEST(a_thermocline_casts_a_shadow_beyond_the_ray_that_grazes_the_surface) {
    SoundLayers layers = gradient_of(1520, -0.2, 200);
    double radius = 1520 / 0.2, edge = 0;
    for (int depth = 10; depth <= 40; depth += 30)
        edge += sqrt(radius * radius - pow(radius - depth, 2));
    ck_assert(sound_path(&layers, 10, 40, edge - 1).loss == 0);
    ck_assert(sound_path(&layers, 10, 40, edge - 1).dip < 0); // it comes from above
    ck_assert(sound_path(&layers, 10, 40, edge + 50).loss > 1);
    ck_assert(sound_path(&layers, 40, 10, edge + 1000).loss == DEEPEST_SHADOW);
    ASSERT_NEAR(sound_path(&layers, 10, 40, edge + 1520).time,
                arc_time(1520, -0.2, 10, 40, edge) + 1, 1e-7);
    layers.has_bed = true;
    ASSERT_NEAR(sound_path(&layers, 40, 10, edge + 1000).loss, 6, 1e-9);
}

TEST(a_surface_duct_carries_sound_that_does_not_get_below_it) {
    SoundLayers layers = {3, {0, 50, 150}, {1500, 1501, 1480}, false};
    ck_assert(sound_path(&layers, 10, 30, 20000).loss == 0);
    ck_assert(sound_path(&layers, 10, 100, 6000).loss == DEEPEST_SHADOW);
    ASSERT_NEAR(sound_path(&layers, 10, 100, 100).loss, 0, 0.5);
}

TEST(rays_from_an_even_layer_fan_out_below_it) {
    SoundLayers layers = {3, {0, 20, 40}, {1520, 1520, 1490}, false};
    ck_assert(sound_path(&layers, 10, 10, 3000).loss == 0);
    ASSERT_NEAR(sound_path(&layers, 10, 15, 3040).time, hypot(3040, 5) / 1520, 1e-8);
    // The ray that leaves at a small angle a reaches 10 / a, and then needs 201 m more.
    double level = 3000 - 201, sine = sqrt(1 - pow(1490.0 / 1520, 2));
    ASSERT_NEAR(sound_path(&layers, 10, 40, 3000).loss,
                10 * log10(3000 * sine / 10 * pow(level / 3000, 2)), 0.3);
}

TEST(a_fit_keeps_the_corners) {
    double depths[101], speeds[101];
    for (int i = 0; i <= 100; i++)
        depths[i] = i, speeds[i] = 1520 - clamp(i - 20, 0, 30);
    SoundLayers layers = sound_layers_fit(depths, speeds, 101, true);
    ck_assert_uint_eq(layers.count, 4);
    ASSERT_NEAR(sound_layers_speed(&layers, 35.5), 1504.5, 1e-9);
}
