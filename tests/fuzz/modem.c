// What a robot says to a played modem, and ArduPilot to a virtual vehicle. The first byte picks
// one of them, and the steps are these:
//
//     C  bytes from the robot        M  a message for it        W  time passes
//     A  the world takes a packet, or steps the vehicle         P  the robot connects again
#include "base/memory.h"
#include "bridge/modem/port.h"
#include "bridge/robot_port.h"
#include "fuzz/support/poolside.h"
#include "fuzz/support/steps.h"
#include "net/messages.h"
#include "protocols/ardupilot.h"
#include "protocols/lines.h"
#include "protocols/m64.h"
#include "protocols/sentence.h"

#include <jansson.h>
#include <string.h>

typedef enum { M64, PIPE, NATIVE, ARDUPILOT, PEERS } Peer;

typedef struct {
    Peer peer;
    Poolside poolside;
    ModemLedger ledger;
    RobotPort *robot;
    ModemPort *modem;
    Tether *tether;
    Listener listener;
    Tape from_robot, to_robot, to_world, from_world;
    Parcel *parcel;    // that the robot has yet to take
    uint64_t asked;    // the id of the tether's request, or 0
    double world_time; // after it
} Bench;

// The step is a type, a sequence and a body.
static void dress_native(Step *step) {
    if (step->size < 3 || step->size - 3 > GPFW_MAX_BODY_BYTES)
        return;
    uint8_t wire[GPFW_MAX_WIRE_BYTES];
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, (uint8_t)(GPFW_TYPE_FIRST_MODEM + step->bytes[0] % 4),
                      (uint16_t)gpfw_read_unsigned(step->bytes + 1, 2));
    for (size_t i = 3; i < step->size; i++)
        gpfw_framer_put(&framer, step->bytes[i], 1);
    step->size = gpfw_framer_end(&framer);
    memcpy(step->bytes, wire, step->size);
}

static bool ask_world(void *context, Gpool__Request *request) {
    Bench *self = context;
    for (size_t i = 0; i < request->drive->n_orders; i++)
        for (size_t j = 0; j < request->drive->orders[i]->n_shares; j++)
            REQUIRE(fabs(request->drive->orders[i]->shares[j]) <= 1);
    REQUIRE(request->drive->steps <= 1 / ARDUPILOT_STEP + 1); // its slowest rate is 1 Hz
    self->asked = request->id;
    self->world_time += request->drive->steps * ARDUPILOT_STEP;
    return true;
}

// The step's bytes are the vehicle's velocities and its range, as floats.
static void step_vehicle(Bench *self, const Step *step) {
    float given[7] = {0};
    double numbers[COUNT_OF(given)];
    memcpy(given, step->bytes, step->size < sizeof given ? step->size : sizeof given);
    for (size_t i = 0; i < COUNT_OF(given); i++)
        numbers[i] = isfinite(given[i]) || i == 6 ? given[i] : 0;
    Gpool__Pose pose = draft_pose(self->poolside.robot.start);
    Gpool__VehicleReading reading = GPOOL__VEHICLE_READING__INIT, *readings = &reading;
    reading.n_ranges = 1;
    reading.ranges = &numbers[6];
    Gpool__VehicleReport report = GPOOL__VEHICLE_REPORT__INIT, *reports = &report;
    report.pose = &pose;
    report.n_velocity = 6;
    report.velocity = numbers;
    report.n_readings = 1;
    report.readings = &readings;
    Gpool__VehicleGroup group = GPOOL__VEHICLE_GROUP__INIT, *groups = &group;
    group.n_actuators = 8;
    Gpool__Driven driven = GPOOL__DRIVEN__INIT;
    driven.time = self->world_time;
    driven.step = ARDUPILOT_STEP;
    driven.n_vehicles = driven.n_groups = 1;
    driven.vehicles = &reports;
    driven.groups = &groups;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.id = self->asked;
    reply.body_case = GPOOL__REPLY__BODY_DRIVEN;
    reply.driven = &driven;
    tether_take_reply(self->tether, &reply, self->poolside.now);
    poolside_answer(&self->poolside);
}

static void take_packet(Bench *self, const Step *step) {
    Gpool__Post post = GPOOL__POST__INIT;
    if (!self->modem->offer(self->modem, &post, self->poolside.now))
        return;
    REQUIRE(post.data.len <= GPFW_MODEM_MAX_BYTES);
    REQUIRE(self->peer != M64 ||
            (post.data.len == M64_PAYLOAD && !m64_is_idle(post.data.data, M64_PAYLOAD)));
    tape_add(&self->to_world, post.data.data, post.data.len);
    self->modem->settle(self->modem, (gpfw_verdict)(step->how % GPFW_POST_PENDING),
                        self->poolside.now);
}

static void take_message(Bench *self, const Step *step) {
    if (self->parcel || step->size == 0)
        return;
    self->parcel = memory_new(1, sizeof(Parcel) + step->size);
    *self->parcel = (Parcel){GPFW_MESSAGE_DATA, 1, step->size};
    memcpy(self->parcel->bytes, step->bytes, step->size);
    tape_add(&self->from_world, step->bytes, step->size);
}

static void take_step(Bench *self, Step *step) {
    Dress *const dresses[PEERS] = {[M64] = dress_sentence, [NATIVE] = dress_native};
    double now = self->poolside.now;
    if (step->action == 'C') {
        step_dress(step, dresses[self->peer]);
        tape_add(&self->from_robot, step->bytes, step->size);
        step_send(step, self->listener, 0, now);
    } else if (step->action == 'W') {
        now = self->poolside.now += step_seconds(step);
    } else if (step->action == 'P' && self->listener.on_peer) {
        self->listener.on_peer(self->listener.context, 0, true, now);
    } else if (step->action == 'A') {
        (self->tether ? step_vehicle : take_packet)(self, step);
    } else if (step->action == 'M' && self->modem) {
        take_message(self, step);
    }
    if (self->tether)
        REQUIRE(tether_tick(self->tether, now) > now);
    if (self->modem && self->parcel && self->modem->hand_over(self->modem, self->parcel, now)) {
        free(self->parcel);
        self->parcel = NULL;
    }
}

static void require_m64_lines(const uint8_t *at, const uint8_t *end) {
    while (at < end) {
        size_t head = memcmp(at, "wrp", 3) == 0 ? strlen("wrp,8,") + M64_PAYLOAD : 0;
        const uint8_t *star = memchr(at + head, '*', (size_t)(end - at) - head);
        REQUIRE(star && end - star >= 4 && at[0] == 'w' && at[1] == 'r' && star[3] == '\n');
        REQUIRE(line_read_hex((const char *)star + 1) ==
                sentence_checksum((const char *)at, (size_t)(star - at)));
        at = star + 4;
    }
}

static void require_native_frames(const uint8_t *at, const uint8_t *end) {
    gpfw_deframer deframer = {0};
    for (gpfw_frame frame; at < end; at++) {
        gpfw_status status = gpfw_deframe(&deframer, *at, &frame);
        REQUIRE(status == GPFW_OK || status == GPFW_INCOMPLETE);
    }
}

static void require_json_lines(const uint8_t *at, const uint8_t *end) {
    while (at < end) {
        const uint8_t *stop = memchr(at + 1, '\n', (size_t)(end - at) - 1);
        REQUIRE(*at == '\n' && stop);
        json_t *line = json_loadb((const char *)at, (size_t)(stop - at), 0, NULL);
        REQUIRE(json_is_number(json_object_get(line, "timestamp")));
        json_decref(line);
        at = stop + 1;
    }
}

static void require_promises(Bench *self) {
    void (*const judges[PEERS])(const uint8_t *, const uint8_t *) = {
        require_m64_lines, NULL, require_native_frames, require_json_lines};
    if (judges[self->peer] && self->to_robot.size > 0)
        judges[self->peer](self->to_robot.bytes, self->to_robot.bytes + self->to_robot.size);
    if (self->peer != PIPE)
        return;
    self->poolside.now += 1;
    while (self->modem->unsent(self->modem) > 0)
        take_packet(self, &(Step){0});
    REQUIRE(tapes_are_equal(&self->from_world, &self->to_robot));
    REQUIRE(self->ledger.drops[MODEM_DROP_OVERRUN] > 0 ||
            tapes_are_equal(&self->from_robot, &self->to_world));
}

static void open_bench(Bench *self, const ModemTap *tap) {
    Poolside *poolside = &self->poolside;
    Wire wire = tape_wire(&self->to_robot, LINK_TCPIN);
    poolside_start(poolside, FUSION_MIN, LOCALIZE_NONE);
    if (self->peer == M64 || self->peer == PIPE) {
        self->modem = (self->peer == M64 ? m64_port_new : pipe_port_new)(tap, wire, &self->ledger);
        self->listener = self->modem->listener;
        return;
    }
    self->robot = robot_port_new(self->peer == NATIVE ? PROTOCOL_NATIVE : PROTOCOL_ARDUPILOT,
                                 poolside->synthesizer, FRAME_NED, wire, poolside->notifier);
    self->listener = robot_port_listener(self->robot);
    if (self->peer == NATIVE) {
        self->modem = native_port_new(wire, &self->ledger);
        robot_port_pass_modem(self->robot, native_port_take, self->modem);
    } else {
        self->tether = tether_new(&(TetherSetup){"robot", &poolside->tracker, ask_world, self});
        robot_port_use_tether(self->robot, self->tether);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Steps steps = steps_start(data, size);
    Bench self = {.peer = (Peer)(steps.options[0] % PEERS)};
    ModemSpec spec = {.payload = 1 + steps.options[1] % 64, .queue = 1 + steps.options[1] / 16};
    ModemTap tap = {.modem = &(Device){.settings = &spec}};
    open_bench(&self, &tap);
    for (Step step; steps_next(&steps, "CAMWP", &step);)
        take_step(&self, &step);
    require_promises(&self);
    synthesizer_give_up(self.poolside.synthesizer, self.poolside.now);
    robot_port_free(self.robot);
    poolside_stop(&self.poolside);
    void *owned[] = {
        self.modem,          self.tether,         self.parcel,          self.from_robot.bytes,
        self.to_robot.bytes, self.to_world.bytes, self.from_world.bytes};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    return 0;
}
