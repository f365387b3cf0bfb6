// Batches at every width against vehicle_step, from states drawn at random.
#include "base/memory.h"
#include "base/random.h"
#include "vehicle/batch.h"
#include "vehicle/craft.h"
#include "vehicle/inertial.h"

enum { COUNT = 61 };

static Vec3 any_vector(Random *random, double most) {
    return (Vec3){random_between(random, -most, most), random_between(random, -most, most),
                  random_between(random, -most, most)};
}

static void scatter(const VehicleModel *model, Random *random, VehicleState *state,
                    Ambient *water) {
    Vec3 position = any_vector(random, 2);
    position.z += 1.8; // some break the surface, and some are just under it
    vehicle_start(model, state, (Pose){position, quat_from_rpy(any_vector(random, 3))});
    state->velocity = any_vector(random, random_bits(random) % 16 ? 1.5 : 400);
    state->spin = any_vector(random, 2);
    state->charge *= (double)(random_bits(random) % 8) / 7;
    for (size_t i = 0; i < model->actuator_count; i++) {
        const Actuator *actuator = &model->actuators[i];
        if (random_bits(random) % 3)
            helm_set(model, state, (int)i, random_between(random, actuator->low, actuator->high));
        state->health[i] = (double)(random_bits(random) % 3) / 2;
    }
    if (random_bits(random) % 3 == 0)
        helm_set(model, state, INPUT_HEADING, 1);
    if (model->actuator_count == 0)
        helm_set(model, state, INPUT_PUSH + SURGE, 5);
    *water = (Ambient){any_vector(random, 0.5), any_vector(random, 5),
                       random_between(random, 1000, 1030), random_between(random, -0.2, 0.2),
                       .sunlight = 800};
}

static void compare(const VehicleModel *model, size_t width, double seconds) {
    static VehicleState plain[COUNT], tuned[COUNT];
    Ambient waters[COUNT];
    Batch batch = {.count = COUNT};
    Random random = {width};
    for (size_t i = 0; i < COUNT; i++) {
        scatter(model, &random, &plain[i], &waters[i]);
        batch.states[i] = memcpy(&tuned[i], &plain[i], sizeof plain[i]);
        batch.ambients[i] = &waters[i];
    }
    width_limit(width);
    size_t lost = 0;
    for (int step = 0; step < 10; step++) {
        uint64_t diverged = 0;
        for (size_t i = 0; i < COUNT; i++)
            diverged |= (uint64_t)!vehicle_step(model, &plain[i], &waters[i], seconds) << i;
        ck_assert_uint_eq(batch_step(model, &batch, seconds), diverged);
        lost += (size_t)__builtin_popcountll(diverged);
    }
    ck_assert_uint_lt(lost, COUNT / 4);
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_msg(memcmp((const char *)&plain[i], (const char *)&tuned[i], sizeof plain[i]) ==
                          0,
                      "%s %zu differs at a width of %zu", model->name, i, width);
}

TEST(a_batch_gives_the_same_bits_as_single_steps) {
    const char *sources[] = {"bluerov2",
                             "remus100",
                             "twin-burger",
                             "otter",
                             NEUTRAL_BALL,
                             BALL "buoyancy: {volume: 0.01, centre: [0, 0, -0.02]}\n"
                                  "battery: {capacity: 1, hotel: 5, solar: 20}\n"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Craft craft = craft_new(sources[i], 0);
        for (size_t width = 2; width <= WIDEST; width *= 2) {
            compare(&craft.model, width, 0.01);
            compare(&craft.model, width, 0.11);
        }
    }
}

TEST(imus_in_lanes_give_the_angles_that_the_c_library_does) {
    static VehicleState states[COUNT];
    Random random = {1};
    for (int round = 0; round < 50; round++) {
        Inertial inertials[COUNT] = {0};
        for (size_t i = 0; i < COUNT; i++)
            states[i].pose.attitude = quat_from_rpy(any_vector(&random, PI));
        states[0].pose.attitude = POSE_IDENTITY.attitude;
        states[1].pose.attitude = quat_from_rpy((Vec3){0, PI / 2, 1});
        InertialsFeel *feel = AT_WIDTH(width_in_use(), inertials_feel);
        feel(&POSE_IDENTITY, states, inertials, COUNT);
        double worst = 0;
        for (size_t i = 0; i < COUNT; i++) {
            const double *angles = inertials[i].values + 6;
            Vec3 rpy = quat_to_rpy(states[i].pose.attitude);
            worst = greater(worst, vec_distance(rpy, (Vec3){angles[0], angles[1], angles[2]}));
        }
        ck_assert_double_lt(worst, 2e-15);
    }
}
