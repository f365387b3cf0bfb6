// A round trip to a world on a node against one on the server, and what the server and a node spend
// on 1,000 worlds with a robot each.
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "bench/robot.h"
#include "client/transfer.h"
#include "host/world_process.h"
#include "net/sockets.h"

#include <stdio.h>
#include <sys/resource.h>

enum { WORLDS = 1000, BEAMS = 8, RATE = 2, SECONDS = 5 };

#define ADMIN "--as", "nodes-state/admin.key"

typedef struct {
    pid_t server, node, worlds[WORLDS];
    Identity admin;
    size_t count;
} Site;

static Robot start_world_and_bridge(const char *name, const char *link) {
    run_ghostpool((const char *[]){"world", "create", name, "nodes.yaml", ADMIN, NULL});
    start_ghostpool((const char *[]){"bridge", ADMIN, "--world", name, "--link", link, NULL});
    return (Robot){.descriptor = open_pty(link + sizeof "pty")};
}

static void open_and_compare(Site *site) {
    site->server = start_ghostpool((const char *[]){"serve", "--state", "nodes-state", "--listen",
                                                    "tcp://127.0.0.1:17661", "--dormant-after",
                                                    "3600", "--lease", "30", NULL});
    run_ghostpool((const char *[]){"quota", "admin", ADMIN, "--worlds", "2000", "--agents", "4000",
                                   "--cpu", "100", "--rate", "1000000", NULL});
    run_ghostpool((const char *[]){"invite", ADMIN, "--role", "node", "--out", "node.key", NULL});
    Robot robots[2] = {start_world_and_bridge("here", "pty:here")};
    site->node = start_ghostpool(
        (const char *[]){"node", "--as", "node.key", "--state", "node", "--worlds", "2000", NULL});
    robots[1] = start_world_and_bridge("there", "pty:there");
    require(children_of(site->node, site->worlds, 1) == 1, "the second world is on the node");
    Contender contenders[] = {{.name = "a world on the server", robot_round_trip, &robots[0]},
                              {.name = "a world on a node", robot_round_trip, &robots[1]}};
    race("Eight ranges through a server and a node, unpinned", contenders, 2, 3000);
    robot_require_fused(&robots[1]);
    judge("against a world on the server", contenders[1].median / contenders[0].median, 2, "x");
}

static void create_worlds(Site *site, size_t count) {
    Error error;
    Connection connection;
    size_t size = 0;
    char *text = file_read("nodes.yaml", SIZE_MAX, &size, &error), name[32];
    require(text && connection_open(&connection, &site->admin, "", &error), error.text);
    for (; site->count < count; site->count++) {
        snprintf(name, sizeof name, "w%zu", site->count);
        require(transfer_create_world(&connection, name, name, text, &(Manifest){0}, &error),
                error.text);
    }
    connection_close(&connection);
    free(text);
    require(children_of(site->node, site->worlds, count) == count, "every world is on the node");
}

static void ask(void *socket, size_t world, Gpool__Request__BodyCase kind, void *body) {
    char name[32];
    snprintf(name, sizeof name, "w%zu", world);
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.id = 1;
    request.world = name;
    request.body_case = kind;
    request.sense = body;
    uint8_t bytes[1024];
    zmq_send(socket, bytes, gpool__request__pack(&request, bytes), 0);
}

static void expect(void *socket, Gpool__Reply__BodyCase kind) {
    uint8_t bytes[4096];
    int size = zmq_recv(socket, bytes, sizeof bytes, 0);
    Gpool__Reply *reply = size > 0 ? gpool__reply__unpack(NULL, (size_t)size, bytes) : NULL;
    require(reply && reply->body_case == kind,
            reply && reply->body_case == GPOOL__REPLY__BODY_REFUSAL ? reply->refusal->text
                                                                    : "every request is answered");
    gpool__reply__free_unpacked(reply, NULL);
}

static void *dial(void *context, const Identity *identity, size_t world) {
    void *socket = zmq_socket(context, ZMQ_DEALER);
    socket_set(socket, ZMQ_LINGER, 0);
    socket_set(socket, ZMQ_RCVTIMEO, 10000);
    zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, identity->server_key, KEY_TEXT_SIZE);
    zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, identity->public_key, KEY_TEXT_SIZE);
    zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, identity->secret_key, KEY_TEXT_SIZE);
    zmq_connect(socket, identity->server);
    ask(socket, world, GPOOL__REQUEST__BODY_HEARTBEAT, &(Gpool__Empty)GPOOL__EMPTY__INIT);
    return socket;
}

typedef struct {
    double server, node, worlds; // seconds of processor time
} Spent;

static double seconds_spent(pid_t id) {
    return world_process_seconds(&(Process){.id = id});
}

static Spent spent_since(const Site *site, Spent before) {
    Spent spent = {seconds_spent(site->server) - before.server,
                   seconds_spent(site->node) - before.node, -before.worlds};
    for (size_t i = 0; i < site->count; i++)
        spent.worlds += seconds_spent(site->worlds[i]);
    return spent;
}

// The same rate in all, evenly staggered, whatever the number of worlds.
static Spent drive(const Site *site, void **sockets) {
    SenseRequest request = {.pose = POSE_IDENTITY, .beam_count = BEAMS};
    request.pose.position.z = 0.75;
    for (unsigned i = 0; i < BEAMS; i++)
        request.beams[i] = (SenseBeam){.sensor = i, .pose = request.pose};
    SenseDraft draft;
    Gpool__Sense *sense = draft_sense(&draft, &request);
    Spent before = spent_since(site, (Spent){0});
    double start = clock_now();
    for (size_t turn = 0, turns = (size_t)SECONDS * RATE * WORLDS; turn < turns + site->count;
         turn++) {
        clock_sleep_until(start + (double)turn / (RATE * WORLDS));
        if (turn >= site->count)
            expect(sockets[turn % site->count], GPOOL__REPLY__BODY_SENSED);
        if (turn < turns)
            ask(sockets[turn % site->count], turn % site->count, GPOOL__REQUEST__BODY_SENSE, sense);
    }
    return spent_since(site, before);
}

static void measure(Site *site, size_t count) {
    static void *sockets[WORLDS];
    create_worlds(site, count);
    Spent idle = spent_since(site, (Spent){0});
    clock_sleep_until(clock_now() + 4);
    idle = spent_since(site, idle);
    void *context = zmq_ctx_new();
    for (size_t i = 0; i < count; i++) // the handshakes first, or the first to join would time out
        sockets[i] = dial(context, &site->admin, i);
    for (size_t i = 0; i < count; i++)
        expect(sockets[i], GPOOL__REPLY__BODY_REFUSAL);
    for (size_t i = 0; i < count; i++)
        ask(sockets[i], i, GPOOL__REQUEST__BODY_JOIN, &(Gpool__Join)GPOOL__JOIN__INIT);
    for (size_t i = 0; i < count; i++)
        expect(sockets[i], GPOOL__REPLY__BODY_JOINED);
    Spent busy = drive(site, sockets);
    double each = 1e6 / (SECONDS * RATE * WORLDS), own = 0;
    for (size_t i = 0; i < count; i++)
        own += memory_of(site->worlds[i], "RssAnon:") / (double)count;
    printf("\n%zu worlds on one node, a robot in each, %d requests a second in all\n", count,
           RATE * WORLDS);
    printf("  idle, in cores: server %.3f, node %.3f, all worlds %.3f\n", idle.server / 4,
           idle.node / 4, idle.worlds / 4);
    printf("  a request, in us of processor time: server %.0f, node %.0f, world %.0f\n",
           busy.server * each, busy.node * each, busy.worlds * each);
    printf("  own memory, in MB: server %.0f, node %.0f\n", memory_of(site->server, "RssAnon:"),
           memory_of(site->node, "RssAnon:"));
    judge("a world's own memory", own, 20, " MB");
    for (size_t i = 0; i < count; i++)
        zmq_close(sockets[i]);
    context_close(context);
}

BENCH_CASE(nodes, "nodes") {
    static Site site;
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    pin_to_one_core(false);
    write_ring_scene("nodes.yaml", 0, 1);
    open_and_compare(&site);
    Error error;
    require(identity_load("nodes-state/admin.key", NULL, &site.admin, &error), error.text);
    run_ghostpool((const char *[]){"world", "delete", "there", ADMIN, NULL});
    run_ghostpool((const char *[]){"world", "delete", "here", ADMIN, NULL});
    measure(&site, WORLDS / 10);
    measure(&site, WORLDS);
    stop_children();
}
