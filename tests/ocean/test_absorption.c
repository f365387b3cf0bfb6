#include "base/memory.h"
#include "ocean/absorption.h"
#include "support/suite.h"

static const double KILOHERTZ[] = {1, 10, 25, 100, 450, 750, 1200};

// The values are arlpy's.
TEST(absorption_matches_the_check_values_in_four_waters) {
    static const struct {
        AbsorbingWater water;
        double expected[COUNT_OF(KILOHERTZ)];
    } ROWS[] = {
        {{10, 35, 10, 8}, {0.0601, 0.9614, 4.9910, 33.584, 109.570, 222.255, 495.172}},
        {{25, 35, 10, 8}, {0.0467, 0.6606, 3.1365, 36.627, 157.613, 236.627, 407.654}},
        {{4, 35, 1000, 8}, {0.0610, 1.0053, 4.9757, 24.092, 104.260, 244.331, 585.277}},
        {{20, 0, 2, 7}, {0.0002, 0.0220, 0.1375, 2.200, 44.547, 123.741, 316.776}},
    };
    for (size_t row = 0; row < COUNT_OF(ROWS); row++)
        for (size_t i = 0; i < COUNT_OF(KILOHERTZ); i++)
            ASSERT_NEAR(absorption_francois_garrison(KILOHERTZ[i], ROWS[row].water),
                        ROWS[row].expected[i], KILOHERTZ[i] < 100 ? 6e-5 : 6e-4);
}
