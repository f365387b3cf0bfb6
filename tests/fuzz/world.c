// Requests from four agents, with time passing, to a host whose scene has every kind of sensor.
//
// A step's `who` is the agent (bits 0 and 1; the first two are one person's), the world (bit 2) and
// whether it is the universe (bit 3). The first step's top three bits choose the Setup. Its `how`
// is the pause that follows (bits 0 to 2), whether it comes in the middle of a step (bit 3), and
// whether errands are left running (bit 4).
#include "base/clock.h"
#include "base/memory.h"
#include "base/sight.h"
#include "base/sonar.h"
#include "base/version.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/script.h"
#include "host/border.h"
#include "host/bundle.h"
#include "host/edits.h"
#include "net/messages.h"
#include "record/replica_feed.h"
#include "universe/ledger.h"

#include <libgen.h>
#include <string.h>

#define HASH_OF(eight) eight eight eight eight eight eight eight eight
#define MESH_HASH HASH_OF("cccccccc")

#define SITE                                                                                       \
    "format: 1\nseabed: {depth: 6}\npool: {size: [10, 6, 3]}\nobstacles:\n"                        \
    "- {name: gate, shape: box, size: [0.2, 2, 1], position: [3, 0, 1]}\n"                         \
    "- {name: fish, shape: sphere, radius: 0.3, waypoints: [[0, 2, 1], [0, -2, 1]], speed: 2}\n"   \
    "robots:\n"                                                                                    \
    "- {name: diver, position: [-2, 2, 1], localize: walls, sensors: [{name: fore},\n"             \
    "   {name: scan, type: ping360}, {name: modem, type: modem, bitrate: 50000}]}\n"               \
    "- name: rov\n  position: [-3, 0, 1]\n  sensors:\n"                                            \
    "  - {name: fore, beam: 20, noise: {sigma: 0.01, grazing: 10, resolution: 0.01}}\n"            \
    "  - {name: scan, type: ping360}\n  - {name: dvl, type: dvl}\n  - {name: ring, type: ring}\n"  \
    "  - {name: cam, type: camera, width: 32, height: 24, lamps: [{}]}\n"                          \
    "  - {name: fls, type: imaging, beams: 4, bins: 16, rays: 4, noise: {speckle: 1}}\n"           \
    "  - {name: side, type: sidescan, bins: 16, rays: 8}\n"                                        \
    "  - {name: swath, type: multibeam, beams: 4}\n  - {name: ctd, type: ctd}\n"                   \
    "  - {name: mag, type: magnetometer}\n  - {name: imu, type: imu}\n"                            \
    "  - {name: modem, type: modem, bitrate: 50000, usbl: 1, source_level: 170, queue: 3}\n"       \
    "  - {name: lamp, type: modem, medium: optical}\n"

#define VEHICLES                                                                                   \
    "- {name: auv, model: bluerov2, position: [1, 1, 1], sensors: [{name: fore, latency: 0.1},\n"  \
    "   {name: dvl, type: dvl}, {name: imu, type: imu, latency: 0.05}, {name: gps, type: gps},\n"  \
    "   {name: depth, type: pressure}, {name: compass, type: compass}, {name: ctd, type: ctd},\n"  \
    "   {name: cam, type: camera, width: 16, height: 16}, {name: side, type: sidescan, rays: "     \
    "8},\n"                                                                                        \
    "   {name: modem, type: modem, bitrate: 50000, beacons: [rov, buoy-1, buoy-2]}]}\n"            \
    "- {name: buoy, model: kinematic, count: 2, position: [3.9, -2, 2], in_pool: false,\n"         \
    "   sensors: [{name: modem, type: modem, bitrate: 50000, turnaround: 0.01},\n"                 \
    "   {name: lamp, type: modem, medium: optical}]}\n"

static const char *const SCENES[] = {
    SITE VEHICLES, SITE,
    "format: 1\nseabed: {depth: 4, roughness: 0.3, size: [40, 40], cell: 5}\n"
    "ice: {draft: 0.2, size: [8, 8], cell: 2, position: [8, -6]}\n"
    "waves: {height: 0.3}\nobstacles: [{name: mast, shape: sphere, radius: 1, waypoints:\n"
    "  [[8, 0, 1], [6, 0, 1]]}]\nrobots:\n- {name: guest, position: [6, 2, 1]}\n"
    "- {name: boat, model: otter, position: [4.2, 3, 0], speed: 1, sensors: [{name: fore},\n"
    "   {name: modem, type: modem, bitrate: 50000}]}\n"};
static char *const SCENE_HASHES[] = {HASH_OF("00000000"), HASH_OF("11111111"), HASH_OF("22222222")};
static const char MESH[] =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

static const char *const WORDS[] = {
    "",     "rov",  "diver",  "auv",  "buoy",  "buoy-1", "buoy-2",  "boat",  "guest",   "gate",
    "fish", "mast", "rock",   "fore", "scan",  "dvl",    "cam",     "fls",   "side",    "swath",
    "ctd",  "imu",  "modem",  "lamp", "surge", "heave",  "yaw",     "depth", "heading", "speed",
    "left", "all",  "report", "hold", "stop",  "follow", MESH_HASH, NULL};

typedef enum { WITH_VEHICLES, NO_VEHICLES, RECORDING, REPLICA, LINKED, SETUPS } Setup;
enum { SHORES = 2, MOST_REQUESTS = 64, MOST_WAITING = 256 };
static const double BORDER = 4; // metres north

typedef struct {
    struct Run *run;
    Gpool__File files[SHORES], *file_list[SHORES];
    Gpool__Region told;
    Gpool__WorldStart start;
    Scene *scene;
    Region *region;
    World *world;
    Host *host;
    Replica watched;
} Shore;

// A message that waits for a step, or for its sender's call to return.
typedef struct {
    Shore *shore;
    Route route;
    ProtobufCBinaryData packed;
} Waiting;

typedef struct Run {
    double now;
    size_t count;
    Shore shores[SHORES];
    Ledger ledger;
    Scratch scratch;
    Recorder *recorder;
    size_t waiting_count, taken;
    Waiting waiting[MOST_WAITING];
    uint64_t requests;
    uint64_t briefed, lent; // the numbers in the last tasks for a manager
    struct {
        unsigned answers, least, most;
    } asked[MOST_REQUESTS + 1]; // by id
} Run;

static const Route UNIVERSE = {1, .badge.connection = UINT64_MAX};

static void enqueue(Shore *shore, const Route *route, const Gpool__Request *request) {
    Run *run = shore->run;
    REQUIRE(run->waiting_count < MOST_WAITING);
    uint8_t *bytes = memory_new(gpool__request__get_packed_size(request), 1);
    run->waiting[run->waiting_count++] =
        (Waiting){shore, *route, {gpool__request__pack(request, bytes), bytes}};
}

static bool hand_in_one(void *context) {
    Run *run = context;
    if (run->taken == run->waiting_count) {
        run->taken = run->waiting_count = 0;
        return false;
    }
    Waiting next = run->waiting[run->taken++];
    host_receive(next.shore->host, &next.route, next.packed.data, next.packed.len, run->now);
    free(next.packed.data);
    return true;
}

static void from_ledger(void *context, size_t shore, Gpool__BorderNews *news) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.body_case = GPOOL__REQUEST__BODY_BORDER_NEWS;
    request.border_news = news;
    enqueue(&((Run *)context)->shores[shore], &UNIVERSE, &request);
}

static void check_readings(const Gpool__Reply *reply) {
    SenseReply sensed;
    REQUIRE(read_sensed_message(reply, &sensed));
    REQUIRE(!isnan(sensed.clearance) && !isnan(sensed.pool_clearance));
}

static void check_vehicles(const Gpool__Driven *driven) {
    for (size_t i = 0; i < driven->n_vehicles; i++) {
        const Gpool__VehicleReport *report = driven->vehicles[i];
        REQUIRE(isfinite(report->pose->x + report->pose->y + report->pose->z + report->pose->qw));
        for (size_t axis = 0; axis < report->n_velocity; axis++)
            REQUIRE(isfinite(report->velocity[axis]));
    }
}

static void note_task(Run *run, const Gpool__Task *task) {
    if (task->body_case == GPOOL__TASK__BODY_WORK)
        run->lent = task->work->number;
    else
        run->briefed = task->briefing->run;
}

static bool from_world(void *context, const Route *route, const uint8_t *bytes, size_t size) {
    (void)route;
    Shore *shore = context;
    Run *run = shore->run;
    Gpool__Reply *reply = gpool__reply__unpack(NULL, size, bytes);
    REQUIRE(reply && reply->body_case && size < LARGEST_REPLY && reply->id <= run->requests);
    run->asked[reply->id].answers++;
    if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL)
        REQUIRE(reply->refusal->cause && reply->refusal->text[0]);
    if (reply->body_case == GPOOL__REPLY__BODY_SENSED)
        check_readings(reply);
    if (reply->body_case == GPOOL__REPLY__BODY_DRIVEN)
        check_vehicles(reply->driven);
    if (reply->body_case == GPOOL__REPLY__BODY_SNAPSHOT)
        replica_take_snapshot(&shore->watched, reply, run->now);
    if (reply->body_case == GPOOL__REPLY__BODY_TASK)
        note_task(run, reply->task);
    if (reply->body_case == GPOOL__REPLY__BODY_DISPATCH)
        ledger_take(&run->ledger, (size_t)(shore - run->shores), reply->dispatch, run->now);
    gpool__reply__free_unpacked(reply, NULL);
    return true;
}

static char *asset_folder(void) {
    static char *folder;
    for (size_t i = 0; !folder && i < COUNT_OF(SCENES); i++)
        fuzz_file(SCENE_HASHES[i], SCENES[i], strlen(SCENES[i]));
    if (!folder)
        folder = dirname(string_copy(fuzz_file(MESH_HASH, MESH, strlen(MESH))));
    return folder;
}

static void describe_region(Run *run, Shore *shore, size_t own) {
    static char *const NAMES[SHORES] = {"south", "north"};
    Gpool__Region *told = shore->start.region = &shore->told;
    gpool__region__init(told);
    told->own = (uint32_t)own;
    told->run = 1 + own;
    told->provinces = scratch_new(&run->scratch, told->n_provinces = SHORES, sizeof(void *));
    for (size_t i = 0; i < SHORES; i++) {
        struct {
            Gpool__Province province;
            Gpool__Frontier frontier, *list;
        } *draft = scratch_new(&run->scratch, 1, sizeof *draft);
        gpool__frontier__init(draft->list = &draft->frontier);
        draft->frontier.neighbour = NAMES[!i];
        draft->frontier.side = i ? GPOOL__FRONTIER__SIDE__SOUTH : GPOOL__FRONTIER__SIDE__NORTH;
        draft->frontier.at = BORDER;
        gpool__province__init(told->provinces[i] = &draft->province);
        draft->province.name = NAMES[i];
        draft->province.first_file = i != own;
        draft->province.file_count = draft->province.n_frontiers = 1;
        draft->province.frontiers = &draft->list;
    }
    ledger_restart(&run->ledger, own, told, &run->scratch);
}

static void open_shore(Run *run, size_t own, Setup setup) {
    Shore *shore = &run->shores[own];
    shore->run = run;
    gpool__world_start__init(&shore->start);
    shore->start.folder = asset_folder();
    shore->start.follows = setup == REPLICA;
    shore->start.n_files = run->count;
    shore->start.files = shore->file_list;
    for (size_t i = 0; i < run->count; i++) {
        gpool__file__init(shore->file_list[i] = &shore->files[i]);
        shore->files[i].name = "scene.yaml";
        shore->files[i].hash = SCENE_HASHES[i != own ? 2 : setup == NO_VEHICLES];
    }
    if (setup == LINKED)
        describe_region(run, shore, own);
    Error error = {0};
    shore->scene = bundle_open_scene(shore->file_list, 1, shore->start.folder, &error);
    shore->region = shore->scene ? region_open(shore->scene, &shore->start) : NULL;
    if (shore->scene)
        shore->world =
            world_new(shore->region ? shore->region->scene : shore->scene, &(Notifier){0}, &error);
    error_print(&error);
    REQUIRE(shore->world && (!shore->region || shore->region->joint));
    shore->host =
        host_new(shore->world, &shore->start, (RoutedOutlet){from_world, shore}, run->now, &error);
    if (shore->region) {
        border_open(shore->host, shore->region);
        from_ledger(run, own, &(Gpool__BorderNews)GPOOL__BORDER_NEWS__INIT);
    } else {
        host_listen_in_steps(shore->host, (Listening){hand_in_one, run});
    }
}

// The edits that a world has kept must give its obstacles again, or it could not restart.
static void check_history(Shore *shore) {
    World *world = shore->world;
    const History *history = &shore->host->history;
    View *live = view_retain(world->view);
    Error error;
    REQUIRE(apply_edits(world, shore->start.folder, history->edits, history->count, live->revision,
                        &error));
    REQUIRE(world->view->count == live->count);
    for (size_t i = 0; i < live->count; i++) {
        int again = view_find(world->view, live->obstacles[i].name);
        REQUIRE(again >= 0 && vec_distance(world->view->obstacles[again].pose.position,
                                           live->obstacles[i].pose.position) < 1e-6);
    }
    view_release(live);
}

static void close_shore(Shore *shore) {
    if (shore->host->history.count > 0 && !shore->start.follows)
        check_history(shore);
    host_free(shore->host);
    world_free(shore->world);
    region_free(shore->region);
    scene_free(shore->scene);
    replica_clear(&shore->watched);
}

static void advance(Run *run, double seconds) {
    run->now += seconds;
    recorder_advance(run->recorder, run->now);
    for (size_t i = 0; i < run->count; i++)
        REQUIRE(!isnan(host_advance(run->shores[i].host, run->now)));
    while (hand_in_one(run))
        continue;
}

static void finish_errands(const Run *run, Host *host) {
    while (host_is_working(host)) {
        poll(&(struct pollfd){host_descriptor(host), POLLIN, 0}, 1, 1);
        host_advance(host, run->now);
    }
}

// What is allowed but takes long would only slow the search.
static bool is_slow(const Gpool__Request *request) {
    if (request->body_case == GPOOL__REQUEST__BODY_LOOK) {
        uint64_t pixels = (uint64_t)request->look->width * request->look->height;
        return pixels > 8192 && pixels <= MOST_FRAME_PIXELS;
    }
    const Gpool__SonarLayout *layout =
        request->body_case == GPOOL__REQUEST__BODY_SONAR_PING ? request->sonar_ping->layout : NULL;
    return layout && layout->bins * layout->n_bearings > 16384 && layout->bins <= MOST_BINS;
}

// With what a fuzzer could not guess.
static void fill_in(Run *run, Gpool__Request *request) {
    request->version += request->version == 0;
    request->id = ++run->requests;
    if (request->body_case != GPOOL__REQUEST__BODY_MANAGE)
        return;
    Gpool__Manage *manage = request->manage;
    manage->run = manage->run == 1 ? run->briefed : manage->run;
    manage->task = manage->task == 1 ? run->lent : manage->task;
    if (manage->version == protobuf_c_empty_string)
        manage->version = string_copy(GHOSTPOOL_VERSION);
}

// One that is answered later gets no answer if its agent goes meanwhile.
static void expect_answers(Run *run, const Gpool__Request *request) {
    Gpool__Request__BodyCase kind = request->body_case;
    bool later = kind == GPOOL__REQUEST__BODY_LOOK || kind == GPOOL__REQUEST__BODY_PEEK ||
                 kind == GPOOL__REQUEST__BODY_PROBE || kind == GPOOL__REQUEST__BODY_SONAR_PING ||
                 (kind == GPOOL__REQUEST__BODY_DRIVE && request->drive->steps > 0);
    bool manages = kind == GPOOL__REQUEST__BODY_MANAGE;
    run->asked[request->id].least = !later && !manages && kind != GPOOL__REQUEST__BODY_BORDER_NEWS;
    run->asked[request->id].most = manages ? 1 + MOST_REQUESTS : 1;
}

static void take_step(Run *run, ScriptStep step) {
    static const struct {
        size_t turns;
        double seconds;
    } PAUSES[] = {{0, 0},      {1, 0},   {1, 0.021}, {4, 0.021},
                  {12, 0.021}, {2, 0.6}, {1, 2.6},   {1, 5.1}};
    Shore *shore = &run->shores[(step.who >> 2 & 1U) % run->count];
    uint8_t agent = step.who & 3;
    Route route = {1, {agent}, {1U + agent, agent ? agent : 1, .who = "team/someone"}};
    route = step.who & 8 ? UNIVERSE : route;
    Gpool__Request *request = gpool__request__unpack(NULL, step.message.size, step.message.bytes);
    if (!request) {
        host_receive(shore->host, &route, step.message.bytes, step.message.size, run->now);
    } else if (!is_slow(request)) {
        fill_in(run, request);
        expect_answers(run, request);
        enqueue(shore, &route, request);
    }
    gpool__request__free_unpacked(request, NULL);
    if (step.how & 8)
        advance(run, 0.021);
    while (hand_in_one(run))
        continue;
    if (!(step.how & 16))
        finish_errands(run, shore->host);
    for (size_t i = 0; i < PAUSES[step.how & 7].turns; i++)
        advance(run, PAUSES[step.how & 7].seconds);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Setup setup = size > 0 ? (data[0] >> 5) % SETUPS : NO_VEHICLES;
    Run *run = memory_new(1, sizeof *run);
    run->now = 100;
    run->count = setup == LINKED ? SHORES : 1;
    run->ledger = (Ledger){SHORES, from_ledger, .context = run};
    for (size_t i = 0; i < run->count; i++)
        open_shore(run, i, setup);
    if (setup == RECORDING) {
        run->recorder = recorder_open(
            &(RecorderSetup){fuzz_file("run.mcap", "", 0), .overwrite = true, .origin = "serve"},
            run->shores[0].scene, (Notifier){0}, run->now, &(Error){0});
        host_record(run->shores[0].host, run->recorder);
    }
    ScriptStep step;
    Bytes script = {data, size};
    for (size_t i = 0; i < MOST_REQUESTS && script_next(&script, &step); i++)
        take_step(run, step);
    for (size_t i = 0; i < run->count; i++)
        finish_errands(run, run->shores[i].host);
    while (hand_in_one(run))
        continue;
    for (uint64_t id = 1; id <= run->requests; id++)
        REQUIRE(run->asked[id].answers >= run->asked[id].least &&
                run->asked[id].answers <= run->asked[id].most);
    recorder_close(run->recorder);
    run->shores[0].host->recorder = NULL;
    for (size_t i = 0; i < run->count; i++)
        close_shore(&run->shores[i]);
    ledger_clear(&run->ledger);
    scratch_clear(&run->scratch);
    free(run);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return script_mutate(&(Grammar){&gpool__request__descriptor, WORDS}, data, size, most, seed);
}

// A world has so many edges that weighing rare ones, and keeping an input for each count of each,
// would take longer than the runs. The command line can still say otherwise.
// NOLINTBEGIN(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerInitialize(int *count, char ***words) {
    static char *const OWN[] = {"-entropic=0", "-use_counters=0"};
    static char **all;
    all = memory_new((size_t)*count + COUNT_OF(OWN) + 1, sizeof *all);
    all[0] = **words;
    memcpy(all + 1, OWN, sizeof OWN);
    memcpy(all + 1 + COUNT_OF(OWN), *words + 1, (size_t)(*count - 1) * sizeof *all);
    *count += (int)COUNT_OF(OWN);
    *words = all;
    return 0;
}
// NOLINTEND(readability-identifier-naming)
