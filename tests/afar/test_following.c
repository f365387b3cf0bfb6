// A replica on a virtual clock, with its robot at (x, 0, 1), looking north.
#include "base/memory.h"
#include "host/host_state.h"
#include "net/messages.h"
#include "net/traffic.h"
#include "support/suite.h"
#include "world/fleet.h"

#define ROBOT "robots:\n- {name: a, radius: 0.25, sensors: [{name: fore, max: 50}]}\n"
#define BALL "{name: ball, shape: sphere, radius: 0.5, position: "
#define MOVER "obstacles: [" BALL "[3, 0, 1], speed: 1, waypoints: [[40, 0, 1]]}]\n"

static const char NO_OBSTACLES[] = "format: 1\n" ROBOT;
static const char A_BALL[] = "format: 1\nobstacles: [" BALL "[3, 0, 1]}]\n" ROBOT;
static const char A_MOVER[] = "format: 1\n" MOVER ROBOT;

static Scene *scene;
static World *world;
static Host *host;
static Gpool__WorldStart start = GPOOL__WORLD_START__INIT;
static Gpool__Reply *reply;
static double now;

static bool keep_reply(void *context, const Route *route, const uint8_t *bytes, size_t size) {
    (void)context, (void)route;
    gpool__reply__free_unpacked(reply, NULL);
    reply = gpool__reply__unpack(NULL, size, bytes);
    return true;
}

static void ask(Gpool__Request__BodyCase kind, void *body) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.id = 1;
    request.body_case = kind;
    request.heartbeat = body;
    uint8_t bytes[2048];
    host_receive(host, &(Route){.size = 1}, bytes, gpool__request__pack(&request, bytes), now);
    host_advance(host, now);
}

static void open_replica(const char *text) {
    Error error = {0};
    start.follows = true;
    scene = scene_parse("scene.yaml", text, &error);
    ck_assert_msg(scene, "%s", error.text);
    world = world_new(scene, &NOTIFY_STDERR, &error);
    host = host_new(world, &start, (RoutedOutlet){keep_reply, NULL}, now, &error);
    Gpool__Join join = GPOOL__JOIN__INIT;
    join.robot = "a";
    ask(GPOOL__REQUEST__BODY_JOIN, &join);
}

static void close_replica(void) {
    host_free(host);
    world_free(world);
    scene_free(scene);
}

static void put_robot(double x) {
    Pose pose = {{x, 0, 1}, POSE_IDENTITY.attitude};
    SenseDraft draft;
    ask(GPOOL__REQUEST__BODY_SENSE,
        draft_sense(&draft, &(SenseRequest){.time = now, .pose = pose, .jumped = true}));
    ck_assert(reply->body_case == GPOOL__REPLY__BODY_SENSED);
}

// NAN if it is not there.
static double x_of(const char *name) {
    int found = view_find(world->view, name);
    return found < 0
               ? NAN
               : obstacle_pose_at(&world->view->obstacles[found], world_time(world)).position.x;
}

// `edits` is NULL if they have not changed. Gives what is held back.
static const char *tell(double time, Gpool__Edit **edits, size_t count) {
    static uint64_t revision = 1;
    Gpool__Witness witness = GPOOL__WITNESS__INIT;
    witness.revision = revision += edits != NULL;
    witness.edits = edits;
    witness.n_edits = count;
    witness.latest = count > 0 ? edits[count - 1] : NULL;
    Gpool__Follow follow = GPOOL__FOLLOW__INIT;
    follow.time = time;
    follow.edits = edits ? &witness : NULL;
    ask(GPOOL__REQUEST__BODY_FOLLOW, &follow);
    return reply->body_case == GPOOL__REPLY__BODY_DONE ? reply->done->note : "refused";
}

static Gpool__Edit addition(char *name, char *definition) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = ACTION(ADD);
    edit.name = name;
    edit.definition = definition;
    return edit;
}

TEST(what_is_added_within_half_a_metre_waits_until_the_robot_is_clear) {
    open_replica(NO_OBSTACLES);
    put_robot(0);
    Gpool__Edit near = addition("ball", BALL "[1.24, 0, 1]}");
    Gpool__Edit clear = addition("clear", BALL "[-1.26, 0, 1]}");
    ck_assert_str_eq(tell(0, (Gpool__Edit *[]){&near, &clear}, 2), "'ball'");
    ck_assert(isnan(x_of("ball")) && x_of("clear") == -1.26);
    ck_assert(host->history.count == 1 && !host->history.latest);
    uint64_t holding = world->view->revision;
    put_robot(1.24);
    ck_assert(isnan(x_of("ball")));
    put_robot(-0.02);
    ck_assert(x_of("ball") == 1.24 && x_of("clear") == -1.26);
    ck_assert(host->history.count == 2 && world->view->revision > holding);
    ck_assert_str_eq(tell(0, NULL, 0), "");
    close_replica();
}

TEST(what_is_moved_onto_the_robot_stays_where_it_was_unless_it_is_forced) {
    open_replica(A_BALL);
    put_robot(0);
    Gpool__Pose pose = draft_pose((Pose){{0.5, 0, 1}, POSE_IDENTITY.attitude});
    Gpool__Edit move = GPOOL__EDIT__INIT, *edits[] = {&move};
    move.action = ACTION(MOVE);
    move.name = "ball";
    move.pose = &pose;
    ck_assert_str_eq(tell(0, edits, 1), "'ball'");
    ck_assert(x_of("ball") == 3 && host->history.count == 0);
    move.force = true;
    ck_assert_str_eq(tell(0, edits, 1), "");
    ck_assert(x_of("ball") == 0.5 && host->history.count == 1);
    close_replica();
}

TEST(what_the_robot_has_come_up_to_is_not_taken_away_by_another_edit) {
    open_replica(NO_OBSTACLES);
    Gpool__Edit first = addition("first", BALL "[9, 0, 1]}");
    Gpool__Edit second = addition("ball", BALL "[3, 0, 1]}");
    tell(0, (Gpool__Edit *[]){&first, &second}, 2);
    put_robot(2.2);
    ck_assert_str_eq(tell(0, (Gpool__Edit *[]){&second}, 1), "");
    ck_assert(x_of("ball") == 3 && isnan(x_of("first")));
    close_replica();
}

TEST(a_mover_that_a_reset_puts_on_the_robot_is_away_until_it_has_gone_by) {
    open_replica(A_MOVER);
    tell(20, NULL, 0);
    put_robot(3);
    ck_assert_str_eq(tell(0, (Gpool__Edit *[]){NULL}, 0), "'ball'");
    ck_assert(isnan(x_of("ball")) && host->history.edits[0]->action == ACTION(REMOVE));
    now = 0.1;
    tell(0.1, NULL, 0);
    now = 1.4;
    put_robot(3);
    ASSERT_NEAR(x_of("ball"), 4.4, 0.03);
    ck_assert_uint_eq(host->history.count, 0);
    close_replica();
}

TEST(edits_after_one_that_failed_are_made_once_it_has_gone) {
    open_replica(NO_OBSTACLES);
    Gpool__Edit mesh = addition("mesh", "{shape: mesh, file: absent.stl}");
    Gpool__Edit ball = addition("ball", BALL "[3, 0, 1]}");
    Gpool__Edit *edits[] = {&mesh, &ball};
    for (int i = 0; i < 2; i++) // the second time, too, it must not pass for made
        ck_assert_str_eq(tell(0, edits, 2), "refused");
    tell(0, edits + 1, 1);
    ck_assert(x_of("ball") == 3);
    close_replica();
}

TEST(news_that_a_stalled_line_held_up_sends_no_mover_back) {
    open_replica(A_MOVER);
    for (int i = 0; i <= 20; i++)
        tell(now = 0.05 * i, NULL, 0);
    now = 3.5;
    for (int i = 21; i <= 36; i++)
        tell(0.05 * i, NULL, 0);
    now = 3.7;
    put_robot(0);
    ASSERT_NEAR(x_of("ball"), 3 + 3.7, 0.13);
    close_replica();
}

TEST(a_vehicle_goes_on_and_turns_on_between_snapshots) {
    open_replica("format: 1\n" ROBOT "- {name: v, model: kinematic, position: [5, 0, 1]}");
    uint8_t packed[TRAFFIC_POSE_SIZE];
    Gpool__Traffic traffic = GPOOL__TRAFFIC__INIT;
    traffic.poses = (ProtobufCBinaryData){sizeof packed, packed};
    Gpool__Follow follow = GPOOL__FOLLOW__INIT;
    follow.traffic = &traffic;
    follow.age = 0.2;
    for (int i = 0; i <= 40; i++) {
        follow.time = 0.05 * i;
        now = follow.time + follow.age;
        Quat attitude = quat_from_rpy((Vec3){0, 0, 0.5 * follow.time});
        traffic_write_pose(packed, (Pose){{5 + 2 * follow.time, 0, 1}, attitude});
        ask(GPOOL__REQUEST__BODY_FOLLOW, &follow);
    }
    host_advance(host, 2.6);
    Pose pose = world->fleet->crowd->bodies[0].pose;
    ASSERT_NEAR(pose.position.x, 5 + 2 * 2.6, 0.02);
    ASSERT_NEAR(quat_to_rpy(pose.attitude).z, 0.5 * 2.6, 0.01);
    close_replica();
}
