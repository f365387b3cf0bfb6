#include "ocean/seawater.h"
#include "support/suite.h"

// The values are python-seawater's, for temperatures on the scale of 1968.
TEST(sound_speed_matches_the_unesco_check_values) {
    ASSERT_NEAR(seawater_sound_speed(40 / 1.00024, 40, 1000), 1731.995, 1e-3);
    ASSERT_NEAR(seawater_sound_speed(10 / 1.00024, 35, 0), 1489.822, 1e-3);
    ASSERT_NEAR(seawater_sound_speed(20 / 1.00024, 35, 500), 1604.476, 1e-3);
    ASSERT_NEAR(seawater_sound_speed(20 / 1.00024, 0, 0), 1482.343, 1e-3);
}

TEST(fresh_water_agrees_with_marczak) {
    ASSERT_NEAR(seawater_sound_speed(10, 0, 0), 1447.289, 0.05);
    ASSERT_NEAR(seawater_sound_speed(20, 0, 0), 1482.380, 0.05);
    ASSERT_NEAR(seawater_sound_speed(25, 0, 0), 1496.728, 0.05);
}

TEST(density_matches_the_check_values) {
    ASSERT_NEAR(seawater_density(20, 0, 0), 998.205, 1e-3);
    ASSERT_NEAR(seawater_density(10, 35, 0), 1026.952, 1e-3);
    ASSERT_NEAR(seawater_density(25 / 1.00024, 35, 1000), 1062.53817, 1e-4); // UNESCO 1983
    ASSERT_NEAR(seawater_density(5 / 1.00024, 0, 1000), 1044.12802, 1e-4);
}

TEST(depth_and_pressure_match_the_unesco_check_values) {
    const double degree = M_PI / 180;
    ASSERT_NEAR(seawater_depth(1000, 30 * degree), 9712.653, 1e-3);
    ASSERT_NEAR(seawater_depth(50, 0), 496.653, 1e-3);
    ASSERT_NEAR(seawater_depth(10, 45 * degree), 99.164, 1e-3);
    ASSERT_NEAR(seawater_pressure(9712.653, 30 * degree), 1000, 1e-3);
    ck_assert(seawater_pressure(0, 0) == 0);
}

TEST(salinity_and_conductivity_match_the_unesco_check_values) {
    const double standard = 4.2914;
    ASSERT_NEAR(seawater_salinity(15 / 1.00024, standard, 0), 35, 1e-4);
    ASSERT_NEAR(seawater_salinity(20 / 1.00024, 1.2 * standard, 200), 37.245628, 1e-4);
    ASSERT_NEAR(seawater_salinity(5 / 1.00024, 0.65 * standard, 150), 27.995347, 1e-4);
    ASSERT_NEAR(seawater_conductivity(40 / 1.00024, 40, 1000), 1.888091 * standard, 1e-4);
    ASSERT_NEAR(seawater_conductivity(20, 0, 0), 0, 2e-4);
}
