// What is heard and seen across the border.
#include "borders/strait.h"
#include "managers/command_link/command_link.h"
#include "net/messages.h"
#include "support/slow_mesh.h"
#include "support/suite.h"
#include "world/conditions.h"

#include <poll.h>

static double range_of(const Shore *shore, const char *vehicle, size_t sensor) {
    return fleet_reading(shore->world->fleet, shore_index(shore, vehicle), sensor)[1];
}

TEST(beams_find_obstacles_vehicles_and_the_seabed_across_it) {
    Strait *strait = strait_new(
        "seabed: {depth: 10}\n"
        "robots: [{name: a, model: kinematic, position: [-2, 0, 5], sensors: [\n"
        "  {name: ahead, max: 99}, {name: slant, rpy: [0, -45, 0], max: 99},\n"
        "  {name: down, rpy: [0, -90, 0], max: 99}, {name: right, rpy: [0, 0, 45], max: 99},\n"
        "  {name: left, rpy: [0, 0, -45], max: 99, rate: 50}]}]",
        "seabed: {depth: 25}\n"
        "obstacles:\n"
        "  - {name: ball, shape: sphere, radius: 1, position: [8, 0, 5]}\n"
        "robots:\n"
        "  - {name: b, model: kinematic, radius: 0.5, position: [8, 10, 5]}\n"
        "  - {name: c, model: kinematic, radius: 0.5, position: [8, -10, 5], rpy: [0, 0, -45],\n"
        "     speed: 2}\n"
        "  - {name: d, model: kinematic, position: [4, 0, 20],\n"
        "     sensors: [{name: back, rpy: [0, 0, 180], max: 99}]}");
    strait->latency = 0.03;
    strait_run(strait, 3);
    const Shore *south = &strait->shores[SOUTH], *north = &strait->shores[NORTH];
    ASSERT_NEAR(range_of(south, "a", 0), 9, 1e-4);
    ASSERT_NEAR(range_of(south, "a", 1), 20 * sqrt(2), 1e-4); // over the edge, to the deeper bed
    ASSERT_NEAR(range_of(south, "a", 2), 5, 1e-4);
    ASSERT_NEAR(range_of(south, "a", 3), 10 * sqrt(2) - 0.5, 1e-4);
    // It is where it is now, and not where it was when the news of it left, 0.12 m back.
    ASSERT_NEAR(range_of(south, "a", 4), 10 * sqrt(2) - 0.5 + 2 * 3, 0.05);
    ASSERT_NEAR(range_of(north, "d", 0), 4, 1e-4); // the cliff between the two beds
    double depth = 0;
    ground_at(south->world->view, (Vec3){-1, 0, 0}, &depth);
    ck_assert_double_eq(depth, 10);
    ground_at(south->world->view, (Vec3){1, 0, 0}, &depth);
    ck_assert_double_eq(depth, 25);
    strait_kill(strait, NORTH);
    strait_run(strait, 1.5);
    ASSERT_NEAR(range_of(south, "a", 0), 9, 1e-4);
    ck_assert_double_gt(range_of(south, "a", 3), 99);
    strait_free(strait);
}

TEST(an_obstacle_across_it_moves_by_its_own_worlds_clock) {
    Strait *strait =
        strait_new("robots: [{name: a, model: kinematic, position: [-2, 0, 5],\n"
                   "          sensors: [{name: ahead, max: 99, rate: 50}]}]",
                   "obstacles: [{name: whale, shape: sphere, radius: 1, position: [8, 0, 5],\n"
                   "             waypoints: [[80, 0, 5]], speed: 1}]");
    strait_run(strait, 2);
    ASSERT_NEAR(range_of(&strait->shores[SOUTH], "a", 0),
                9 + world_time(strait->shores[NORTH].world), 0.03);
    Gpool__Edit pause = GPOOL__EDIT__INIT;
    pause.action = ACTION(PAUSE);
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.body_case = GPOOL__REQUEST__BODY_EDIT;
    request.edit = &pause;
    strait_ask(strait, SOUTH, request);
    ck_assert_uint_eq(strait->shores[SOUTH].world->moving_count, 1); // an edit does not hide it
    strait_free(strait);
}

TEST(a_vehicle_is_stopped_by_a_wall_that_stands_on_the_other_side) {
    Strait *strait = strait_new(
        "robots: [{name: a, model: kinematic, radius: 1, position: [-2, 0, 5], speed: 1}]",
        "obstacles: [{name: wall, shape: box, size: [1, 9, 9], position: [1, 0, 5]}]");
    strait_run(strait, 4);
    const World *world = strait->shores[SOUTH].world;
    ASSERT_NEAR(world->fleet->states[0].pose.position.x, -0.5, 0.02);
    ck_assert_str_eq(world_name_of(world, world->fleet->vehicles[0].touched[0]), "north/wall");
    strait_free(strait);
}

typedef struct {
    const Shore *shore;
    size_t sent, received;
    double came; // on the test's clock
} Log;

static void hear(void *context, const Fate *fate) {
    Log *log = context;
    double time = log->shore->host->started + fate->time - log->shore->clock;
    log->sent += fate->kind == FATE_SENT;
    log->received += fate->kind == FATE_RECEIVED;
    log->came = fate->kind == FATE_RECEIVED ? time : log->came;
}

#define WATER "water: {sound_speed: 1500}\n"
#define MODEM "sensors: [{name: modem, type: modem, bitrate: 1000, range: 3000}]"

TEST(a_packet_takes_the_time_that_sound_does_whatever_the_network_takes) {
    Strait *strait =
        strait_new(WATER "robots: [{name: a, model: kinematic, position: [-600, 0, 5], " MODEM ",\n"
                         "  commands: [{at: 2, every: 2, send: {bytes: 25}}]}]",
                   WATER "robots: [{name: b, model: kinematic, position: [900, 0, 5], " MODEM "}]");
    strait->latency = 0.04;
    strait->loss = strait->repeats = 0.2;
    Log log = {.shore = &strait->shores[NORTH]};
    strait->shores[NORTH].world->eavesdropper = (Eavesdropper){hear, &log};
    double began = strait->now;
    strait_run(strait, 1.5);
    for (size_t round = 1; round <= 20; round++) {
        strait_run(strait, 2);
        ck_assert_uint_eq(log.sent, round);
        ck_assert_uint_eq(log.received, round);
        ASSERT_NEAR(log.came - began, 2.0 * (double)round + 1500.0 / 1500 + 200.0 / 1000,
                    STRAIT_TICK + 1e-3);
    }
    strait_free(strait);
}

TEST(a_drone_obeys_across_it_once_and_goes_on_obeying_after_it_has_crossed) {
    Strait *strait = strait_new(
        WATER "robots:\n"
              "  - {name: boat, model: kinematic, position: [-30, 0, 1], " MODEM ", commands: [\n"
              "      {at: 1, send: {to: a, text: goto 5 0 5}},\n"
              "      {at: 15, send: {to: a, text: goto 5 3 5}}]}\n"
              "  - {name: a, model: kinematic, position: [-2, 0, 5], " MODEM "}",
        WATER);
    strait_run(strait, 25);
    const Shore *north = &strait->shores[NORTH];
    ck_assert_ptr_eq(strait_holder(strait, "a"), north);
    Vec3 at = north->world->fleet->states[shore_index(north, "a")].pose.position;
    ck_assert_double_lt(vec_distance(at, (Vec3){5, 3, 5}), 0.3);
    strait_free(strait);
}

static void tell_of_edits(Strait *strait, uint64_t revision, Gpool__Edit **edits, size_t count) {
    uint8_t bytes[2][512];
    ProtobufCBinaryData packed[2];
    for (size_t i = 0; i < count; i++)
        packed[i] = (ProtobufCBinaryData){gpool__edit__pack(edits[i], bytes[i]), bytes[i]};
    Gpool__Scenery scenery = GPOOL__SCENERY__INIT;
    scenery.province = NORTH;
    scenery.revision = revision;
    scenery.n_edits = count;
    scenery.edits = packed;
    Gpool__BorderNews news = GPOOL__BORDER_NEWS__INIT;
    news.scenery = &scenery;
    strait_tell(strait, SOUTH, &news);
}

TEST(a_neighbours_mesh_loads_once_and_holds_nothing_up) {
    Strait *strait = strait_new("robots: [{name: a, model: kinematic, position: [-2, 0, 5],\n"
                                "          sensors: [{name: ahead, max: 99}]}]",
                                "");
    const Shore *south = &strait->shores[SOUTH];
    SlowMesh mesh;
    slow_mesh_make(&mesh, 4);
    Gpool__Edit move = GPOOL__EDIT__INIT, *edits[] = {&mesh.edit, &move};
    Gpool__Pose there = draft_pose((Pose){{7, 0, 5}, {.w = 1}});
    move.action = ACTION(MOVE);
    move.name = "wall";
    move.pose = &there;
    tell_of_edits(strait, 2, edits, 1);
    strait_run(strait, 1);
    ASSERT_NEAR(world_time(south->world), 1, 0.03);
    ck_assert_double_gt(range_of(south, "a", 0), 99);
    slow_mesh_let_load(&mesh);
    while (host_is_working(south->host)) {
        poll(NULL, 0, 1);
        host_advance(south->host, strait->now);
    }
    strait_run(strait, 0.2);
    ASSERT_NEAR(range_of(south, "a", 0), 6, 1e-4);
    tell_of_edits(strait, 3, edits, 2); // its files have gone
    strait_run(strait, 0.2);
    ASSERT_NEAR(range_of(south, "a", 0), 9, 1e-4);
    ck_assert_str_eq(south->region->trouble.text, "");
    strait_free(strait);
}

TEST(a_drone_waits_for_a_leader_whose_world_has_gone_silent) {
    Strait *strait = strait_new("robots: [{name: a, model: kinematic, position: [-3, 0, 5]}]",
                                "robots: [{name: b, model: kinematic, position: [2, 0, 5]}]");
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
    order.course = GPOOL__VEHICLE_ORDER__COURSE__FOLLOW;
    order.leader = "b";
    order.distance = 4;
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.timeout = INFINITY;
    drive.n_orders = 1;
    drive.orders = (Gpool__VehicleOrder *[]){&order};
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.body_case = GPOOL__REQUEST__BODY_DRIVE;
    request.drive = &drive;
    strait_ask(strait, SOUTH, request);
    strait_run(strait, 2);
    strait_kill(strait, NORTH);
    strait_run(strait, 3);
    Vec3 at = strait->shores[SOUTH].world->fleet->states[0].pose.position;
    ASSERT_NEAR(vec_distance(at, (Vec3){-2, 0, 5}), 0, 1e-6);
    strait_free(strait);
}
