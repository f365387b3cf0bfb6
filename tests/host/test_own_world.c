// When a world's process is taken for stuck.
#include "host/own_world.h"
#include "support/suite.h"

static double deadline_of(const OwnWorld *world) {
    double wake_at = INFINITY;
    own_world_prepare(world, &wake_at);
    return wake_at;
}

TEST(a_replica_may_be_long_silent_only_until_it_first_answers) {
    Gpool__WorldStart start = GPOOL__WORLD_START__INIT;
    OwnWorld world = {.replica = &start,
                      .process = {.id = 1},
                      .has_served = true,
                      .started = 1000,
                      .answered = -INFINITY};
    ck_assert(deadline_of(&world) > 1100 && deadline_of(&world) < INFINITY);
    world.answered = 1010;
    ASSERT_NEAR(deadline_of(&world), 1012, 1e-9);
}
