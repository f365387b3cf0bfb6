#include "ocean/seawater.h"
#include "support/suite.h"

// The values are python-seawater's, for temperatures on the scale of 1968.
TEST(sound_speed_matches_the_unesco_check_values) {
    ASSERT_NEAR(seawater_sound_speed(40 / 1.00024, 40, 1000), 1731.995, 1e-3);
    ASSERT_NEAR(seawater_sound_speed(10 / 1.00024, 35, 0), 1489.822, 1e-3);
    ASSERT_NEAR(seawater_sound_speed(20 / 1.00024, 35, 500), 1604.476, 1e-3);
    ASSERT_NEAR(seawater_sound_speed(20 / 1.00024, 0, 0), 1482.343, 1e-3);
}
