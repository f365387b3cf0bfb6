#include "protocols/native.h"
#include "support/suite.h"

TEST(the_robots_clock_is_followed_across_its_wrap_and_a_reboot) {
    MillisecondClock clock = {0};
    ASSERT_NEAR(millisecond_clock_read(&clock, UINT32_MAX - 99), 4294967.196, 1e-6);
    ASSERT_NEAR(millisecond_clock_read(&clock, 100), 4294967.396, 1e-6);
    ASSERT_NEAR(millisecond_clock_read(&clock, 20), 4294967.316, 1e-6); // overtaken
    ASSERT_NEAR(millisecond_clock_read(&clock, 900000), 4295867.296, 1e-6);
    ASSERT_NEAR(millisecond_clock_read(&clock, 50), 0.05, 1e-9);
}

TEST(a_hit_never_becomes_invalid_or_clear_on_the_wire) {
    ck_assert_uint_eq(native_from_reading(0), 1);
    ck_assert_uint_eq(native_from_reading(1e6), GPFW_RANGE_CLEAR - 1);
    ck_assert_uint_eq(native_from_reading(2.4996), 2500);
}
