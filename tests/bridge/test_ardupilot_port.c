#include "bridge/robot_port.h"
#include "net/messages.h"
#include "protocols/bytes.h"
#include "support/suite.h"

// An ArduPilot port on a real tether, whose world the test steps by hand.
static struct {
    Tracker tracker;
    Tether *tether;
    RobotPort *port;
    uint64_t asked;
    double share; // of the first thruster, in the last order
    size_t answers, warnings;
} bench;

static void count_warning(void *context, const char *line) {
    (void)context;
    bench.warnings += strstr(line, "only 50 frames a second") ? 1 : 100;
}

static bool no_world(void *context, uint64_t id, const SenseRequest *request) {
    (void)context, (void)id, (void)request;
    return false;
}

static bool take_order(void *context, Gpool__Request *request) {
    (void)context;
    bench.asked = request->id;
    if (request->drive->n_orders > 0)
        bench.share = request->drive->orders[0]->shares[0];
    return true;
}

static bool count_answer(void *context, int peer, const void *bytes, size_t size) {
    (void)context, (void)peer, (void)bytes, (void)size;
    return ++bench.answers;
}

static void world_reaches(double time) {
    Gpool__Pose pose = draft_pose(POSE_IDENTITY);
    Gpool__VehicleReport report = GPOOL__VEHICLE_REPORT__INIT, *reports = &report;
    report.pose = &pose;
    report.n_velocity = 6;
    report.velocity = (double[6]){0};
    Gpool__Driven driven = {PROTOBUF_C_MESSAGE_INIT(&gpool__driven__descriptor), .time = time,
                            .step = 0.0025, .n_vehicles = 1, .vehicles = &reports};
    Gpool__Reply reply = {PROTOBUF_C_MESSAGE_INIT(&gpool__reply__descriptor), .id = bench.asked,
                          .body_case = GPOOL__REPLY__BODY_DRIVEN, .driven = &driven};
    tether_take_reply(bench.tether, &reply, 0);
}

static void start(void) {
    static const RobotSpec robot = {.name = "rov"};
    Synthesizer *synthesizer =
        synthesizer_new(&robot, &(SynthesizerSetup){.pose_timeout = 1, .ask = no_world});
    tracker_start(&bench.tracker, &(TrackerSetup){.synthesizer = synthesizer});
    bench.tether = tether_new(&(TetherSetup){"rov", &bench.tracker, take_order, NULL});
    bench.port = robot_port_new(PROTOCOL_ARDUPILOT, synthesizer, FRAME_NED,
                                (Wire){.write = count_answer}, (Notifier){count_warning, NULL});
    robot_port_use_tether(bench.port, bench.tether);
    tether_tick(bench.tether, 0);
    world_reaches(0);
}

enum { PACKET = 40 };

// Bytes `from` to `to` of a packet at 400 Hz, on a stream.
static void send_part(uint32_t frame, uint32_t pulse, size_t from, size_t to) {
    uint8_t packet[PACKET] = {0};
    put_u16(packet, 18458);
    put_u16(packet + 2, 400);
    put_u32(packet + 4, frame);
    put_u16(packet + 8, pulse);
    Listener listener = robot_port_listener(bench.port);
    listener.on_data(listener.context, 0, packet + from, to - from, false, 0);
}

TEST(a_packet_may_come_in_halves_but_not_from_two_connections) {
    start();
    send_part(1, 1700, 0, 9);
    send_part(1, 1700, 9, PACKET);
    ASSERT_NEAR(bench.share, 0.5, 1e-9);
    world_reaches(0.0025);
    send_part(2, 1900, 0, PACKET / 2);
    Listener listener = robot_port_listener(bench.port);
    listener.on_peer(listener.context, 0, false, 0);
    listener.on_peer(listener.context, 0, true, 0);
    send_part(2, 1400, 0, PACKET);
    ASSERT_NEAR(bench.share, -0.25, 1e-9);
    world_reaches(0.005);
    ck_assert_uint_eq(bench.answers, 2);
    ck_assert_uint_eq(robot_port_drops(bench.port)[PORT_DROP_NOISE], 0);
}

TEST(a_coarse_step_is_warned_of_once_and_a_pause_is_not) {
    start();
    const double times[] = {0.0025, 0.005, 7, 7.0025, 7.0225, 7.0425};
    for (uint32_t frame = 0; frame < 6; frame++) {
        send_part(frame, 1500, 0, PACKET);
        world_reaches(times[frame]);
        ck_assert_uint_eq(bench.warnings, frame >= 4);
    }
    ck_assert_uint_eq(bench.answers, 6);
}
