#include "borders/strait.h"
#include "host/managers.h"
#include "managers/navigation/navigation.h"
#include "support/suite.h"

#define SENSORS                                                                                    \
    "sensors: [{name: down, rpy: [0, -90, 0], max: 50, rate: 50, latency: 0.1},"                   \
    " {name: imu, type: imu, rate: 50, latency: 0.06}]"
#define SHUTTLE                                                                                    \
    "seabed: {depth: 30}\nrobots: [{name: rov, model: bluerov2, position: [-0.3, 0, 5], " SENSORS  \
    ", commands: [{set: {heading: 0}}, {at: 0, every: 5, station: [0.4, 0, 5]},"                   \
    " {at: 2.5, every: 5, station: [-0.4, 0, 5]}]}]"
#define PATROL                                                                                     \
    "seabed: {depth: 30}\nrobots: [{name: rov, model: remus100, position: [-5, 0, 5], " SENSORS    \
    ", patrol: [[30, 0, 5], [30, 30, 8], [-30, 30, 5], [-30, 0, 5]],"                              \
    " commands: [{at: 100, fault: {stuck: down}}, {at: 200, fault: {mend: down}}]}]"
#define STILL "robots: [{name: rov, model: kinematic, position: [-1, 0, 5]}]"
#define RUNNER "robots: [{name: rov, model: kinematic, position: [-1, 0, 5], speed: 1}]"
#define NEIGHBOUR                                                                                  \
    "seabed: {depth: 30}\nrobots: [{name: buoy, model: kinematic, position: [9, -9, 1]}]"

static Strait *make_rough(Strait *strait) {
    strait->loss = 0.15;
    strait->repeats = 0.1;
    strait->latency = 0.002;
    strait->jitter = 0.02;
    return strait;
}

static const VehicleState *state_in(const Shore *shore) {
    return &shore->world->fleet->states[shore_index(shore, "rov")];
}

static uint64_t steps_in(const Shore *shore) {
    const World *world = shore->world;
    return world->tick - world->fleet->epoch +
           (uint64_t)world->fleet->vehicles[shore_index(shore, "rov")].ahead;
}

// Check's assertions each write to a pipe, which is too slow for every step.
static bool is_as_alone(const Shore *shore, const World *alone) {
    size_t index = shore_index(shore, "rov");
    const VehicleState *is = state_in(shore), *was = alone->fleet->states;
    WorldRobot robot = world_robot(shore->world, index), twin = world_robot(alone, 0);
    const double *range = fleet_reading(shore->world->fleet, index, 0);
    const double *twins_range = fleet_reading(alone->fleet, 0, 0);
    const NavigationReading *imu = navigation_reading(shore->world, &robot, 0);
    const NavigationReading *twins_imu = navigation_reading(alone, &twin, 0);
    bool same = vec_distance(is->pose.position, was->pose.position) == 0 &&
                vec_distance(is->velocity, was->velocity) == 0 &&
                vec_distance(is->spin, was->spin) == 0 && is->charge == was->charge &&
                is->helm.next == was->helm.next;
    for (size_t i = 0; i < 6; i++)
        same &= fabs(imu->values[i] - twins_imu->values[i]) < 1e-6;
    return same && (alone->tick < 10 || (range[1] == twins_range[1] &&
                                         fabs(world_time(shore->world) - range[0] -
                                              world_time(alone) + twins_range[0]) < 1e-6));
}

// The same vehicle in a world with no border is the reference, at each of its steps.
static void cross_again_and_again(const char *scene, size_t crossings, double within) {
    Strait *strait = make_rough(strait_new(scene, NEIGHBOUR));
    Error error;
    World *alone = world_new(strait->shores[SOUTH].scene, &NOTIFY_STDERR, &error);
    managers_advance(alone, 0);
    const Shore *last = &strait->shores[SOUTH];
    double held = strait->now, end = strait->now + within;
    for (size_t crossed = 0; crossed < crossings;) {
        strait_tick(strait);
        const Shore *holder = strait_holder(strait, "rov");
        if (strait->now > end || strait->now > held + 1)
            ck_abort_msg("it is lost or stuck after %zu crossings", crossed);
        if (!holder)
            continue;
        uint64_t steps = steps_in(holder);
        if (steps < alone->tick || steps > alone->tick + 2)
            ck_abort_msg("its own clock jumps after %zu crossings", crossed);
        managers_advance(alone, steps);
        if (!is_as_alone(holder, alone))
            ck_abort_msg("its state is wrong at step %zu, after %zu crossings", steps, crossed);
        crossed += holder != last;
        last = holder;
        held = strait->now;
    }
    ck_assert_uint_gt(strait->lost, crossings);
    ck_assert_uint_gt(strait->repeated, crossings);
    world_free(alone);
    strait_free(strait);
}

TEST(a_vehicle_crosses_back_and_forth_a_thousand_times_on_the_track_that_it_has_alone) {
#ifdef SANITIZED // there it would take half a minute
    cross_again_and_again(SHUTTLE, 100, 300);
#else
    cross_again_and_again(SHUTTLE, 2000, 5100);
#endif
}

TEST(a_route_and_faults_go_with_it) {
    cross_again_and_again(PATROL, 6, 600);
}

static void edit(Strait *strait, size_t shore, Gpool__Edit__Action action) {
    Gpool__Edit message = GPOOL__EDIT__INIT;
    message.action = action;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.body_case = GPOOL__REQUEST__BODY_EDIT;
    request.edit = &message;
    strait_ask(strait, shore, request);
}

static double x_in(Strait *strait, size_t shore) {
    ck_assert_ptr_eq(strait_holder(strait, "rov"), &strait->shores[shore]);
    return state_in(&strait->shores[shore])->pose.position.x;
}

TEST(it_goes_on_in_its_own_world_while_the_neighbour_is_paused_or_dead) {
    Strait *strait = strait_new(RUNNER, NEIGHBOUR);
    edit(strait, NORTH, ACTION(PAUSE));
    strait_run(strait, 3);
    ASSERT_NEAR(x_in(strait, SOUTH), 2, 0.03);
    strait_kill(strait, NORTH);
    strait_run(strait, 2);
    ASSERT_NEAR(x_in(strait, SOUTH), 4, 0.03);
    strait_start(strait, NORTH);
    strait_run(strait, 1);
    ASSERT_NEAR(x_in(strait, NORTH), 5, 0.06);
    edit(strait, NORTH, ACTION(PAUSE));
    strait_run(strait, 2);
    ASSERT_NEAR(x_in(strait, NORTH), 5, 0.06);
    strait_free(strait);
}

TEST(it_outlives_either_world_being_killed_at_any_moment) {
    Strait *strait = make_rough(strait_new(SHUTTLE, NEIGHBOUR));
    strait_run(strait, 10);
    uint64_t steps = 0;
    for (size_t round = 0; round < 60; round++) {
        // Every other time, it is between the two.
        for (int i = 0; round % 2 && i < 2000 && strait_holder(strait, "rov"); i++)
            strait_tick(strait);
        size_t victim = round / 2 % SHORES;
        strait_kill(strait, victim);
        strait_run(strait, random_between(&strait->random, 0, 0.3));
        strait_start(strait, victim);
        double end = strait->now + random_between(&strait->random, 1, 2), held = strait->now;
        for (; strait->now < end; strait_tick(strait)) {
            const Shore *holder = strait_holder(strait, "rov");
            if (holder && steps_in(holder) + 50 < steps)
                ck_abort_msg("it has gone back by over a second");
            steps = holder ? steps_in(holder) : steps;
            held = holder ? strait->now : held;
        }
        ck_assert_double_gt(held, end - 0.7);
    }
    ck_assert_uint_gt(strait->ledger.entries[0].passage.turn, 30);
    strait_free(strait);
}

TEST(a_guest_of_a_world_that_is_set_aside_goes_home) {
    Strait *strait = strait_new(RUNNER, NEIGHBOUR);
    strait_run(strait, 4);
    double x = x_in(strait, NORTH);
    strait_kill(strait, NORTH);
    strait_run(strait, 2);
    ck_assert_ptr_null(strait_holder(strait, "rov"));
    ledger_evict(&strait->ledger, NORTH);
    strait_run(strait, 1);
    ASSERT_NEAR(x_in(strait, SOUTH), x + 1 - 0.2, 0.21);
    strait_free(strait);
}

TEST(a_reset_leaves_guests_alone_and_calls_the_worlds_own_vehicles_home) {
    Strait *strait = strait_new(RUNNER, NEIGHBOUR);
    strait_run(strait, 4);
    edit(strait, NORTH, ACTION(RESET));
    strait_run(strait, 1);
    ASSERT_NEAR(x_in(strait, NORTH), 4, 0.06);
    edit(strait, SOUTH, ACTION(RESET));
    strait_run(strait, 0.5);
    ASSERT_NEAR(x_in(strait, SOUTH), -0.5, 0.06);
    strait_free(strait);
}

// Sets its surge unless that is NaN, and gives the report if one comes at once.
static const Gpool__VehicleReport *drive(Strait *strait, double surge, uint32_t steps) {
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
    order.vehicle = "rov";
    order.n_set = order.n_values = isnan(surge) ? 0U : 1U;
    order.set = (char *[]){"surge"};
    order.values = &surge;
    Gpool__Drive message = GPOOL__DRIVE__INIT;
    message.n_orders = 1;
    message.orders = (Gpool__VehicleOrder *[]){&order};
    message.hold = steps > 0;
    message.steps = steps;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.body_case = GPOOL__REQUEST__BODY_DRIVE;
    request.drive = &message;
    strait_ask(strait, SOUTH, request);
    return steps ? NULL : strait->shores[SOUTH].reply->driven->vehicles[0];
}

TEST(a_controller_drives_it_on_both_sides_and_its_silence_stops_it) {
    Strait *strait = make_rough(strait_new(STILL, NEIGHBOUR));
    double way = 1, x = -1;
    for (size_t turns = 0, calls = 0; turns < 21; strait_run(strait, 0.05)) {
        ck_assert_uint_lt(calls++, 1500);
        double seen = drive(strait, way, 0)->pose->x;
        ASSERT_NEAR(seen, x, 0.6);
        ck_assert_double_lt(fabs(x = seen), 1.6);
        turns += x * way > 1;
        way = x * way > 1 ? -way : way;
    }
    ck_assert_uint_eq(strait->ledger.entries[0].passage.turn, 21);
    drive(strait, 1, 0);
    strait_run(strait, 2);
    x = x_in(strait, NORTH);
    ASSERT_NEAR(x, 2.2, 0.4);
    strait_run(strait, 1);
    ck_assert_double_eq(x_in(strait, NORTH), x);
    strait_free(strait);
}

TEST(it_stops_when_its_controllers_world_dies) {
    Strait *strait = strait_new(STILL, NEIGHBOUR);
    for (int i = 0; i < 6; i++, strait_run(strait, 0.5))
        drive(strait, 1, 0);
    strait_kill(strait, SOUTH);
    strait_run(strait, 10);
    ASSERT_NEAR(x_in(strait, NORTH), 4, 0.15);
    strait_free(strait);
}

TEST(lockstep_fetches_it_and_keeps_it_wherever_it_goes) {
    Strait *strait = strait_new(RUNNER, NEIGHBOUR);
    strait_run(strait, 3);
    double x = x_in(strait, NORTH);
    drive(strait, NAN, 100);
    strait_run(strait, 2);
    ASSERT_NEAR(x_in(strait, SOUTH), x + 2, 0.03);
    ASSERT_NEAR(strait->shores[SOUTH].reply->driven->vehicles[0]->pose->x, x + 2, 0.03);
    drive(strait, NAN, 0);
    strait_run(strait, 0.5);
    ASSERT_NEAR(x_in(strait, NORTH), x + 2.5, 0.08);
    strait_free(strait);
}

TEST(scenes_that_share_a_name_run_alone_and_say_why) {
    Strait *strait = strait_new(RUNNER, STILL);
    strait_run(strait, 3);
    ASSERT_CONTAINS(strait->shores[SOUTH].region->trouble.text, "both have a robot 'rov'");
    ASSERT_NEAR(state_in(&strait->shores[SOUTH])->pose.position.x, 2, 0.03);
    ck_assert_uint_eq(strait->ledger.count, 0);
    strait_free(strait);
}
