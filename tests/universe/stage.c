#include "universe/stage.h"

#include "universe/nodes.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Client *client; // NULL once it has been seen off
    bool ended;
} Line;

struct Gate {
    Doorman doorman;
    size_t count, capacity;
    Line *lines; // by id, less one
};

struct Worker {
    Job *first, *last;
    size_t backlog;
};

static Universe *staged;
static StageOutlets watching;

const char *const GATE_DROP_NAMES[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
_Static_assert(COUNT_OF(GATE_DROP_NAMES) >= GATE_DROP_CAUSES, "each has a name");

Gate *gate_open(void *context, const char *address, const char *secret_key, Doorman doorman,
                Error *error) {
    (void)context, (void)address, (void)secret_key, (void)error;
    return memory_copy(&(Gate){.doorman = doorman}, sizeof(Gate));
}

static void see_off(Gate *gate, bool all) {
    for (size_t i = 0; i < gate->count; i++) {
        Client *client = gate->lines[i].client;
        if (!client || !(all || gate->lines[i].ended))
            continue;
        gate->lines[i] = (Line){NULL, true};
        gate->doorman.departed(gate->doorman.context, client);
    }
}

void gate_close(Gate *gate) {
    if (!gate)
        return;
    see_off(gate, true);
    free(gate->lines);
    free(gate);
}

const char *gate_address(const Gate *gate) {
    (void)gate;
    return "tcp://127.0.0.1:1";
}

const uint64_t *gate_drops(const Gate *gate) {
    (void)gate;
    static const uint64_t none[GATE_DROP_CAUSES];
    return none;
}

void *gate_find(Gate *gate, uint64_t id) {
    return id - 1 < gate->count && !gate->lines[id - 1].ended ? gate->lines[id - 1].client : NULL;
}

bool gate_send(Gate *gate, uint64_t id, const void *bytes, size_t size) {
    const Client *client = gate_find(gate, id);
    if (client)
        watching.to_client(watching.context, client, bytes, size);
    return client;
}

static bool send_packed(void *id, const uint8_t *bytes, size_t size) {
    return gate_send(staged->gate, *(uint64_t *)id, bytes, size);
}

bool gate_send_message(Gate *gate, uint64_t id, const ProtobufCMessage *message) {
    (void)gate;
    return outlet_send(&(Outlet){send_packed, &id}, message);
}

void gate_hang_up(Gate *gate, uint64_t id) {
    if (gate_find(gate, id))
        gate->lines[id - 1].ended = true;
}

void *world_socket_open(void *context) {
    (void)context;
    return NULL;
}

int world_listener_open(Error *error) {
    (void)error;
    return dup(STDERR_FILENO); // something to close
}

// A process whose id is 0 gets no signals.
bool world_process_start(Process *process, int listener, const Gpool__WorldStart *start,
                         Error *error) {
    (void)listener, (void)error;
    *process = (Process){.output = -1};
    return gpool__world_start__get_packed_size(start) > 0; // which reads all of it
}

double world_process_seconds(const Process *process) {
    (void)process;
    return 0;
}

void world_process_limit_files(const Process *process, uint64_t largest) {
    (void)process, (void)largest;
}

void world_socket_connect(void *socket, uint64_t route, int listener,
                          char address[WORLD_ADDRESS_SIZE]) {
    (void)socket, (void)route, (void)listener;
    address[0] = '\0';
}

bool world_socket_send(void *socket, uint64_t route, const Badge *badge, const void *bytes,
                       size_t size) {
    (void)socket;
    for (size_t i = 0; i < staged->worlds.count; i++) {
        const HostedWorld *world = staged->worlds.items[i];
        if (world->run && world->run->route == route)
            watching.to_world(watching.context, world, badge, bytes, size);
    }
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the real one's parameters
bool world_socket_receive(void *socket, uint64_t *route, Badge *badge, zmq_msg_t *reply) {
    (void)socket, (void)route, (void)badge, (void)reply;
    return false;
}

Worker *worker_open(void) {
    return memory_new(1, sizeof(Worker));
}

void worker_add(Worker *worker, Job *job) {
    job->next = NULL;
    *(worker->first ? &worker->last->next : &worker->first) = job;
    worker->last = job;
    worker->backlog++;
}

static void finish_first(Worker *worker, bool worked) {
    Job *job = worker->first;
    worker->first = job->next;
    worker->backlog--;
    job->finish(job, worked);
}

void worker_finish(Worker *worker) {
    while (worker->first && worker->first->work(worker->first))
        finish_first(worker, true);
}

void worker_close(Worker *worker) {
    if (!worker)
        return;
    worker_finish(worker);
    while (worker->first)
        finish_first(worker, false);
    free(worker);
}

int worker_descriptor(const Worker *worker) {
    (void)worker;
    return -1;
}

size_t worker_backlog(const Worker *worker) {
    return worker->backlog;
}

Universe *stage_open(const char *folder, StageOutlets outlets, Error *error) {
    watching = outlets;
    staged = memory_new(1, sizeof *staged);
    staged->setup = (UniverseSetup){.folder = folder,
                                    .dormant_after = 60,
                                    .load_time = 30,
                                    .world_memory = 1000,
                                    .lease = 10,
                                    .record = true};
    staged->now = 1000;
    if (!universe_open(staged, error)) {
        stage_close(staged);
        return NULL;
    }
    staged->last_route = 0; // which came from the date
    return staged;
}

void stage_close(Universe *universe) {
    universe_close(universe);
    free(universe);
    staged = NULL;
}

Person *stage_admit(Universe *universe, const char *team, const char *name, Role role) {
    char key[KEY_TEXT_SIZE];
    snprintf(key, sizeof key, "%040lld", (long long)universe->last_id);
    Change *change = change_new(universe->store);
    Person *person = person_admit(universe, change, team, name, role, key);
    change_commit(change, NULL, NULL);
    return person;
}

uint64_t stage_connect(Universe *universe, const char *key) {
    Gate *gate = universe->gate;
    const Doorman *doorman = &gate->doorman;
    Client *client = doorman->knows(doorman->context, key)
                         ? doorman->arrived(doorman->context, key, gate->count + 1)
                         : NULL;
    if (!client)
        return 0;
    gate->lines = memory_reserve(gate->lines, &gate->capacity, gate->count + 1, sizeof(Line));
    gate->lines[gate->count++] = (Line){client, false};
    return gate->count;
}

void stage_request(Universe *universe, uint64_t connection, const void *bytes, size_t size) {
    see_off(universe->gate, false);
    Client *client = gate_find(universe->gate, connection);
    zmq_msg_t message;
    zmq_msg_init_data(&message, (void *)bytes, size, NULL, NULL);
    if (client)
        take_message(universe, client, &message);
    zmq_msg_close(&message);
}

void stage_ask(Universe *universe, uint64_t connection, const char *world,
               Gpool__Request__BodyCase kind, void *body) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.id = 1;
    request.world = (char *)world;
    request.body_case = kind;
    request.heartbeat = body; // the bodies share one pointer
    uint8_t *bytes = memory_new(gpool__request__get_packed_size(&request), 1);
    stage_request(universe, connection, bytes, gpool__request__pack(&request, bytes));
    free(bytes);
}

HostedWorld *stage_create(Universe *universe, uint64_t connection, const char *name) {
    char hash[HASH_TEXT_SIZE];
    hash_text("x", hash);
    Gpool__File file = GPOOL__FILE__INIT, *files[] = {&file};
    file.hash = hash;
    Gpool__Bundle bundle = GPOOL__BUNDLE__INIT;
    bundle.n_files = 1;
    bundle.files = files;
    stage_ask(universe, connection, name, GPOOL__REQUEST__BODY_CREATE, &bundle);
    HostedWorld *world = universe->worlds.items[universe->worlds.count - 1];
    world_heard(universe, world);
    return world;
}

void stage_reply(Universe *universe, HostedWorld *world, Badge badge, const void *bytes,
                 size_t size) {
    const Tenancy *tenancy = world->run->tenancy;
    if (!tenancy) {
        relay_from_world(universe, world, badge, bytes, size);
        return;
    }
    Gpool__Carried carried = GPOOL__CARRIED__INIT;
    carried.epoch = tenancy->epoch;
    carried.badge = (ProtobufCBinaryData){sizeof badge, (uint8_t *)&badge};
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_REPLY;
    message.reply = &carried;
    for (size_t offset = 0; offset < size; offset += PIECE_SIZE) {
        Gpool__Piece piece = piece_at(bytes, size, offset);
        carried.piece = &piece;
        stage_ask(universe, tenancy->node->client, "", GPOOL__REQUEST__BODY_NODE, &message);
    }
}

bool stage_settle(Universe *universe) {
    see_off(universe->gate, false);
    worker_finish(store_worker(universe->store));
    worker_finish(universe->asset_worker);
    return !store_trouble(universe->store);
}

void stage_wait(Universe *universe, double seconds) {
    universe->now += seconds;
    universe_keep(universe, seconds);
    for (size_t i = universe->worlds.count; i-- > 0;) {
        HostedWorld *world = universe->worlds.items[i];
        if (world->run && world->run->killed_for && !world->run->tenancy) {
            world->run->process.status = -SIGKILL;
            world_ended(universe, world);
        }
    }
    see_off(universe->gate, false);
}
