#include "record/digest.h"
#include "support/suite.h"

TEST(a_full_ring_does_not_take_the_turn_of_the_sensor_after_it) {
    static Digest digest;
    static Result ring = {.count = MOST_PARTS}, next = {.count = 1, .readings = {{.sensor = 1}}};
    for (uint32_t i = 0; i < MOST_PARTS; i++)
        ring.readings[i].aim.part = i;
    for (int twice = 0; twice < 2; twice++) {
        digest_add(&digest, &ring, 1);
        digest_add(&digest, &next, 1);
        ck_assert_uint_eq(digest.count, 2);
    }
    digest_clear(&digest);
}
