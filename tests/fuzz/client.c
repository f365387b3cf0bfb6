// What a server or a world may send. Each step (see script.h) is a call of libghostpool, with the
// reply that it gets; or a reply for a spectator's replica, a far world's follower or a node.
// This file takes the place of net/channel.c and base/clock.c, so nothing is sent and nothing
// waits.
#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "bridge/afar/call_ids.h"
#include "bridge/afar/feed.h"
#include "bridge/afar/kept_world.h"
#include "client/library.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/script.h"
#include "net/pieces.h"
#include "record/replica_feed.h"
#include "web/status_json.h"

#include <string.h>

#define HASH "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const double DEADLINE = 0.02, TIMEOUT = 0.5, GUARD = 1;
static const double TICK = 1e-6; // what each wait takes at least

enum { SIDE = 12, UNASKED = 1 }; // of a frame, in pixels; and a bit of `how`

struct Channel {
    Bytes next;      // for the next request that is no heartbeat
    uint8_t *coming; // what channel_receive gives next
    size_t size;
    uint8_t *received;
    Unpacker unpacker;
};

static Channel wire;
static double now;

double clock_now(void) {
    return now;
}

void clock_sleep_until(double when) {
    REQUIRE(when < INFINITY);
    now = greater(now, when) + TICK;
}

int clock_poll_until(struct pollfd *descriptors, size_t count, double when) {
    (void)descriptors, (void)count;
    clock_sleep_until(wire.coming ? now : when);
    return wire.coming != NULL;
}

// The last of a field counts, so this replaces any id that the message has.
static uint8_t *with_id(Bytes message, uint64_t id, size_t *size) {
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.id = id;
    *size = message.size + gpool__reply__get_packed_size(&reply);
    uint8_t *bytes = memory_new(*size, 1);
    memcpy(bytes, message.bytes, message.size);
    gpool__reply__pack(&reply, bytes + message.size);
    return bytes;
}

static void deliver_next(uint64_t id) {
    free(wire.coming);
    wire.coming = with_id(wire.next, id, &wire.size);
    wire.next = (Bytes){0};
}

static bool take_request(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    const Gpool__Request *request =
        unpack(&wire.unpacker, &gpool__request__descriptor, bytes, size);
    REQUIRE(request && request->id != 0 && request->version == GPOOL__PROTOCOL__PROTOCOL_VERSION);
    Gpool__Request__BodyCase kind = request->body_case;
    if (wire.next.bytes && kind != GPOOL__REQUEST__BODY_HEARTBEAT &&
        kind != GPOOL__REQUEST__BODY_COLLECT && kind != GPOOL__REQUEST__BODY_SUBSCRIBE)
        deliver_next(request->id);
    return true;
}

Channel *channel_open(const Identity *identity, Error *error) {
    (void)identity, (void)error;
    return &wire;
}

void channel_close(Channel *channel) {
    free(channel->coming);
    free(channel->received);
    unpacker_clear(&channel->unpacker);
    *channel = (Channel){0};
}

void channel_renew(Channel *channel) {
    (void)channel;
}

Outlet channel_outlet(Channel *channel) {
    return (Outlet){take_request, channel};
}

bool channel_receive(Channel *channel, const uint8_t **bytes, size_t *size) {
    free(channel->received);
    *bytes = channel->received = channel->coming;
    *size = channel->size;
    channel->coming = NULL;
    return *bytes;
}

int channel_descriptor(const Channel *channel) {
    (void)channel;
    return -1;
}

Trouble channel_trouble(Channel *channel, Error *error) {
    (void)channel;
    error_set(error, ERROR_LINK, "the server does not answer");
    return TROUBLE_NONE;
}

// A bridge with a replica, less the replica's process.
typedef struct {
    Scene *scene;
    WorldSource source;
    RobotSpec robot;
    WorldLineSetup setup;
    OwnWorld replica;
    Session near, far;
    Feed feed;
} Follower;

typedef struct {
    gpool_client *client;
    gpool_fusion fusion;
    gpool_camera *camera;
    gpool_sonar *sonar;
    Replica replica;
    Assembly assembly;
    Follower *follower;
    Unpacker unpacker;
} Agent;

static void read_text(const char *text) {
    REQUIRE(text && strlen(text) < 1 << 16);
}

static void read_line(void *context, const char *line) {
    (void)context;
    REQUIRE(text_is_printable(line));
}

static bool went_well(const Agent *self, gpool_status status) {
    REQUIRE(status == GPOOL_OK || gpool_error(self->client)[0]);
    REQUIRE(text_is_printable(gpool_error(self->client)));
    return status == GPOOL_OK;
}

static void join(Agent *self, ScriptStep step) {
    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.fusion = (gpool_fusion)(step.how / 2 % 3);
    if (went_well(self, gpool_join(self->client, &options, TIMEOUT)))
        self->fusion = options.fusion;
}

// Whatever the world says, the robot is not told that a real danger is farther than it is.
static void check_range(const Agent *self, double real, double fused, gpool_source source) {
    REQUIRE(!(fused < 0));
    if (self->fusion == GPOOL_FUSION_MIN || (self->fusion == GPOOL_FUSION_OPEN && real <= GUARD))
        REQUIRE(fused <= real);
    if (source != GPOOL_SOURCE_VIRTUAL)
        REQUIRE(fused == real);
}

static void fuse_ranges(Agent *self, ScriptStep step) {
    double began = now, real[GPOOL_MOST_SENSORS], temperature = 20, field[3] = {0};
    const Session *session = &self->client->connection.session;
    for (size_t i = 0; i < GPOOL_MOST_SENSORS; i++)
        real[i] = step.how & 2 ? NAN : step.how & 4 ? 0.5 : 3;
    const gpool_result *result =
        gpool_fuse(self->client, now, &(gpool_pose){.z = 1}, real, GPOOL_ALL_SENSORS);
    REQUIRE(now - began < DEADLINE + 10 * TICK);
    REQUIRE(!result == !self->client->synthesizer);
    for (size_t i = 0; result && i < gpool_sensor_count(self->client); i++) {
        read_text(gpool_sensor_name(self->client, i));
        if (real[i] < session->robot.sensors[self->client->sensors[i]].max)
            check_range(self, real[i], result->ranges[i], result->sources[i]);
    }
    gpool_fuse_ctd(self->client, NULL, &temperature, NULL);
    gpool_fuse_magnetometer(self->client, NULL, field, NULL);
    REQUIRE(isfinite(temperature) || self->fusion == GPOOL_FUSION_VIRTUAL);
}

static void open_camera(Agent *self, ScriptStep step) {
    went_well(self, step.how & 2
                        ? gpool_camera_open_vehicle(self->client, "auv", NULL, DEADLINE, TIMEOUT,
                                                    &self->camera)
                        : gpool_camera_open(self->client, NULL, DEADLINE, TIMEOUT, &self->camera));
}

static void fuse_frame(Agent *self, ScriptStep step) {
    uint8_t pixels[SIDE * SIDE * 3], sources[SIDE * SIDE];
    uint16_t millimetres[SIDE * SIDE];
    uint32_t ids[SIDE * SIDE];
    memset(pixels, 77, sizeof pixels);
    for (size_t i = 0; i < COUNT_OF(millimetres); i++)
        millimetres[i] = (uint16_t)(i % 7 * 700);
    gpool_frame frame = GPOOL_FRAME_DEFAULTS;
    frame.time = now;
    frame.width = frame.height = SIDE;
    frame.pixels = pixels;
    frame.sources = sources;
    frame.has_real_depth = step.how & 2;
    frame.depth_millimetres = step.how & 6 ? millimetres : NULL;
    frame.ids = step.how & 8 ? ids : NULL;
    const gpool_frame_result *result =
        self->camera ? gpool_camera_fuse(self->camera, &frame) : NULL;
    REQUIRE(now - frame.time < DEADLINE + 10 * TICK);
    for (size_t i = 0; result && i < COUNT_OF(sources); i++) // a vehicle's is black when stale
        REQUIRE(sources[i] == GPOOL_SOURCE_VIRTUAL || pixels[3 * i] == 77 || pixels[3 * i] == 0);
    for (size_t i = 0; result && i < result->thing_count; i++) {
        const gpool_seen_thing *thing = gpool_camera_thing(self->camera, i);
        REQUIRE(thing->left + thing->width <= SIDE && thing->top + thing->height <= SIDE);
        read_text(thing->name);
    }
}

static void open_sonar(Agent *self, ScriptStep step) {
    (void)step;
    went_well(self, gpool_sonar_open(self->client, NULL, DEADLINE, TIMEOUT, &self->sonar));
}

static void fuse_ping(Agent *self, ScriptStep step) {
    const gpool_sonar_info *info = self->sonar ? gpool_sonar_describe(self->sonar) : NULL;
    double ranges[16];
    uint8_t levels[16 * 64];
    if (!info || info->beams > COUNT_OF(ranges) || info->bins > 64)
        return;
    for (size_t i = 0; i < sizeof levels; i++) {
        levels[i] = (uint8_t)(i * 37);
        ranges[i % COUNT_OF(ranges)] = i % 2 ? 0.5 : 3;
    }
    gpool_sonar_ping ping = GPOOL_SONAR_PING_DEFAULTS;
    ping.time = now;
    ping.data = step.how & 2 ? NULL : info->bins ? (void *)levels : (void *)ranges;
    ping.data_size = info->beams * (info->bins ? info->bins : sizeof *ranges);
    const gpool_sonar_result *result = gpool_sonar_fuse(self->sonar, &ping);
    REQUIRE(now - ping.time < DEADLINE + 10 * TICK);
    for (size_t i = 0; result && result->ranges && ping.data && i < result->beams; i++)
        if (ranges[i] < info->max)
            check_range(self, ranges[i], result->ranges[i], result->sources[i]);
    if (result && result->stale && result->picture)
        REQUIRE(memcmp(result->picture, levels, result->picture_size) == 0);
}

static void read_thing(const gpool_thing *thing) {
    if (!thing)
        return;
    read_text(thing->name);
    read_text(thing->shape);
    REQUIRE(!(fabs(thing->pose.x) > WORLD_REACH));
}

static void read_snapshots(Agent *self, ScriptStep step) {
    gpool_client *client = self->client;
    for (int copies = step.how & 2 ? SNAPSHOTS_KEPT : 0; copies > 0; copies--) {
        wire.next = step.message;
        deliver_next(0);
        gpool_process(client);
    }
    if (step.how & 4)
        went_well(self, gpool_subscribe(client, 0.1, TIMEOUT));
    const gpool_snapshot *snapshot = gpool_next_snapshot(client, 0);
    for (size_t i = 0; snapshot && i < snapshot->ghost_count; i++)
        read_thing(gpool_snapshot_ghost(client, i));
    for (size_t i = 0; snapshot && i < snapshot->obstacle_count; i++)
        read_thing(gpool_snapshot_obstacle(client, i));
    for (size_t i = 0; snapshot && i < snapshot->vehicle_count; i++)
        read_thing(gpool_snapshot_vehicle(client, i));
    for (size_t i = 0; snapshot && i < snapshot->event_count; i++)
        read_text(gpool_snapshot_event(client, i)->kind);
    for (size_t i = 0; snapshot && i < snapshot->fate_count; i++)
        read_text(gpool_snapshot_fate(client, i)->kind);
}

static void drive(Agent *self, ScriptStep step) {
    const char *name = step.how & 2 ? "auv" : "rov";
    gpool_vehicle_set(self->client, name, "surge", 1);
    gpool_vehicle_observe(self->client, "otter");
    went_well(self, gpool_step(self->client, 1, TIMEOUT));
    const gpool_vehicle *state = gpool_vehicle_state(self->client, name);
    REQUIRE(!state || (state->name && state->sensor_count <= GPOOL_MOST_SENSORS));
}

static void use_modem(Agent *self, ScriptStep step) {
    if (step.how & 2)
        went_well(self, gpool_send(self->client, NULL, "x", 1, TIMEOUT));
    for (const gpool_message *message; (message = gpool_next_message(self->client, 0));) {
        REQUIRE(message->size == 0 || message->bytes);
        read_text(message->peer);
    }
}

static void probe(Agent *self, ScriptStep step) {
    (void)step;
    bool probed = went_well(self, gpool_probe(self->client, (double[]){0, 0, 1}, 1, NAN, TIMEOUT));
    REQUIRE(!probed == !gpool_probe_result(self->client, 0));
}

static void read_instruments(Agent *self, ScriptStep step) {
    const gpool_ctd *ctd = NULL;
    const gpool_magnetometer *magnetometer = NULL;
    gpool_client *client = self->client;
    went_well(self, step.how & 2   ? gpool_read_ctd(client, "auv", NULL, TIMEOUT, &ctd)
                    : step.how & 4 ? gpool_read_magnetometer(client, "auv", "m", 1, &magnetometer)
                                   : gpool_navigate(client, "auv", TIMEOUT));
    for (size_t i = 0; gpool_navigation_reading(client, i); i++)
        read_text(gpool_navigation_reading(client, i)->sensor);
}

static void edit(Agent *self, ScriptStep step) {
    went_well(self, gpool_remove(self->client, "ball", TIMEOUT));
    now += step.how / 8.0;
}

static const Gpool__Reply *reply_of(Agent *self, ScriptStep step) {
    return unpack(&self->unpacker, &gpool__reply__descriptor, step.message.bytes,
                  step.message.size);
}

static void keep_replica(Agent *self, ScriptStep step) {
    const Gpool__Reply *reply = reply_of(self, step);
    if (!reply || reply->body_case != GPOOL__REPLY__BODY_SNAPSHOT)
        return;
    self->replica.keeps_departed = step.how & 2;
    replica_take_snapshot(&self->replica, reply, now += 0.3);
    for (size_t i = 0; i < self->replica.obstacle_count; i++)
        REQUIRE(pose_is_sane(self->replica.obstacles[i].pose) &&
                text_is_printable(self->replica.obstacles[i].name));
    for (size_t i = 0; i < self->replica.robot_count; i++)
        REQUIRE(!self->replica.robots[i]->placed || pose_is_sane(self->replica.robots[i]->pose));
}

static void take_as_command_or_node(Agent *self, ScriptStep step) {
    const Gpool__Reply *reply = reply_of(self, step);
    if (reply && reply->body_case == GPOOL__REPLY__BODY_STATUS && status_is_whole(reply->status))
        json_decref(json_status(reply->status));
    if (!reply || reply->body_case != GPOOL__REPLY__BODY_NODE ||
        reply->node->body_case != GPOOL__TO_NODE__BODY_REQUEST)
        return;
    const Gpool__Piece *piece = reply->node->request->piece;
    const uint8_t *whole = assembly_add(&self->assembly, piece);
    if (whole)
        REQUIRE(memcmp(whole + piece->offset, piece->data.data, piece->data.len) == 0 &&
                piece->offset + piece->data.len == piece->size);
}

static Follower *follower_new(void) {
    Follower *self = memory_new(1, sizeof *self);
    Gpool__File file = GPOOL__FILE__INIT;
    file.hash = HASH;
    char *kept_path = string_copy(fuzz_file("kept", "", 0));
    self->scene = scene_parse("scene", "format: 1", &(Error){0});
    self->source =
        (WorldSource){self->scene, .kept_path = kept_path,
                      .cache = string_format("%.*s", (int)strlen(kept_path) - 5, kept_path)};
    self->setup = (WorldLineSetup){&self->source, &self->robot, .notifier = {read_line, NULL}};
    session_start(&self->near, channel_outlet(&wire), "near", 1, now);
    session_start(&self->far, channel_outlet(&wire), "far", 2, now);
    self->feed = (Feed){&self->setup, &self->replica, &self->near, &self->far,
                        .kept = kept_world_new((Gpool__File *[]){&file}, 1)};
    self->feed.depot = depot_open(self->source.cache, kept_path, self->feed.kept, &self->far,
                                  self->setup.notifier);
    return self;
}

static void follower_free(Follower *self) {
    if (!self)
        return;
    feed_close(&self->feed);
    scene_free(self->scene);
    free(self->source.cache);
    free(self->source.kept_path);
    free(self);
}

static void follow_from_afar(Agent *self, ScriptStep step) {
    Gpool__Reply *reply = (Gpool__Reply *)reply_of(self, step);
    if (!reply)
        return;
    Follower *follower = self->follower = self->follower ? self->follower : follower_new();
    Feed *feed = &follower->feed;
    wire.next = (Bytes){0};
    follower->near.joined = true;
    follower->far.joined = !(step.how & 2);
    if (reply->body_case == GPOOL__REPLY__BODY_SNAPSHOT) {
        feed_take_snapshot(feed, reply->snapshot, 0.05, now);
    } else {
        reply->id = reply->id ? ID_OF_PARTS + reply->id : ID_OF_BUNDLE;
        feed_take_far_reply(feed, reply, now);
    }
    depot_service(feed->depot);
    feed_advance(feed, now += 0.3);
    feed_brief(feed, now);
}

static void (*const CALLS[])(Agent *self, ScriptStep step) = {join,
                                                              fuse_ranges,
                                                              open_camera,
                                                              fuse_frame,
                                                              open_sonar,
                                                              fuse_ping,
                                                              read_snapshots,
                                                              drive,
                                                              use_modem,
                                                              probe,
                                                              read_instruments,
                                                              edit,
                                                              keep_replica,
                                                              take_as_command_or_node,
                                                              follow_from_afar};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const words[] = {"", "tb", "auv", "rov", "fore", "m", "\033[2J", HASH, NULL};
    return script_mutate(&(Grammar){&gpool__reply__descriptor, words}, data, size, most, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    now = 100;
    Agent agent = {.client = library_new()};
    REQUIRE(library_connect(agent.client, &(Identity){0}, "w") == GPOOL_OK);
    gpool_set_log(agent.client, read_line, NULL);
    ScriptStep step;
    for (Bytes script = {data, size}; script_next(&script, &step); now += 0.01) {
        wire.next = step.message;
        if (step.how & UNASKED)
            deliver_next(0);
        CALLS[step.who % COUNT_OF(CALLS)](&agent, step);
        wire.next = (Bytes){0};
    }
    follower_free(agent.follower);
    gpool_close(agent.client);
    replica_clear(&agent.replica);
    assembly_clear(&agent.assembly);
    unpacker_clear(&agent.unpacker);
    return 0;
}
