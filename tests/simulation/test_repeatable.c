#include "simulation/simulation.h"
#include "support/suite.h"

// The second time comes after other runs, so nothing may be left over from them either.
TEST(a_seed_gives_the_same_run_again) {
    enum { SEEDS = 10 };
    uint64_t hashes[SEEDS];
    Tally tally = {0};
    for (size_t i = 0; i < SEEDS; i++) {
        simulate(i, scratch_path("first"), &tally);
        hashes[i] = tally.hash;
        ck_assert(i == 0 || hashes[i] != hashes[i - 1]);
    }
    for (size_t i = SEEDS; i-- > 0;) {
        simulate(i, scratch_path("second"), &tally);
        ck_assert_uint_eq(tally.hash, hashes[i]);
    }
}
