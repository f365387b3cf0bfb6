#include "base/clock.h"
#include "base/console.h"
#include "net/sockets.h"
#include "universe/links.h"
#include "universe/nodes.h"

#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { BATCH = 32, SPARE_CONNECTIONS = 64 };
static const double CHORE_PERIOD = 0.1, LONGEST_SILENCE = 15;

void list_remove(void **items, size_t *count, const void *item) {
    for (size_t i = *count; i-- > 0;) {
        if (items[i] == item) {
            memmove(&items[i], &items[i + 1], (--*count - i) * sizeof *items);
            return;
        }
    }
}

static Person *key_holder(Universe *universe, const char *key) {
    return universe->site && strcmp(key, universe->page.key) == 0 ? &universe->page
                                                                  : person_find(universe, key);
}

static bool knows(void *universe, const char *key) {
    return key_holder(universe, key);
}

static void *arrived(void *context, const char *key, uint64_t id) {
    Universe *universe = context;
    Person *person = key_holder(universe, key); // it may have been revoked since its handshake
    double teammates = 0;
    for (size_t i = 0; person && i < universe->clients.count; i++)
        teammates += universe->clients.items[i]->person->team == person->team;
    if (!person || teammates >= person->team->quota.agents + SPARE_CONNECTIONS)
        return NULL;
    return LIST_ADD(universe->clients,
                    memory_copy(&(Client){.id = id, .person = person}, sizeof(Client)));
}

static void departed(void *context, void *client) {
    Universe *universe = context;
    node_client_departed(universe, client);
    client_leave_world(universe, client);
    LIST_REMOVE(universe->clients, client);
    free(client);
}

static void watch(const Universe *universe, int descriptor) {
    epoll_ctl(universe->events, EPOLL_CTL_ADD, descriptor,
              &(struct epoll_event){EPOLLIN, {.fd = descriptor}});
}

static bool open_parts(Universe *universe, Error *error) {
    universe->events = epoll_create1(EPOLL_CLOEXEC);
    universe->context = zmq_ctx_new();
    // Connections are spread over them, so that readings seldom wait while a picture is encrypted.
    zmq_ctx_set(universe->context, ZMQ_IO_THREADS, 4);
    universe->to_worlds = world_socket_open(universe->context);
    universe->asset_worker = worker_open();
    if (!(universe->store = store_open(universe->setup.folder, error)) ||
        !restore_state(universe, error))
        return false;
    nodes_open(universe);
    universe->gate = gate_open(universe->context, universe->setup.listen, universe->own.secret_key,
                               (Doorman){knows, arrived, departed, universe}, error);
    return universe->gate && write_admin_identity(universe, error) && open_page(universe, error);
}

static void close_parts(Universe *universe) {
    site_close(universe->site);
    universe->site = NULL;
    for (size_t i = 0; i < universe->worlds.count; i++)
        world_rest(universe, universe->worlds.items[i]);
    nodes_close(universe);
    for (; universe->finishers.count > 0; clock_sleep_until(universe->now + 0.005)) {
        universe->now = clock_now();
        keep_finishers(universe);
    }
    Worker *asset_worker = universe->asset_worker;
    universe->asset_worker = NULL;
    worker_close(asset_worker);
    store_close(universe->store);
    gate_close(universe->gate);
    while (universe->worlds.count > 0)
        world_forget(universe, universe->worlds.items[0]);
    for (size_t i = 0; i < universe->people.count; i++)
        free(universe->people.items[i]);
    for (size_t i = 0; i < universe->revoked.count; i++)
        free(universe->revoked.items[i]);
    for (size_t i = 0; i < universe->teams.count; i++) {
        free(universe->teams.items[i]->folder);
        free(universe->teams.items[i]->recordings);
        free(universe->teams.items[i]);
    }
    free(universe->worlds.items);
    free(universe->people.items);
    free(universe->revoked.items);
    free(universe->teams.items);
    free(universe->clients.items);
    free(universe->finishers.items);
    unpacker_clear(&universe->unpacker);
    zmq_close(universe->to_worlds);
    context_close(universe->context);
    close(universe->events);
}

static void do_chores(Universe *universe, double elapsed) {
    keep_nodes(universe);
    keep_regions(universe);
    keep_worlds(universe, elapsed);
    keep_recordings(universe);
    for (size_t i = 0; i < universe->clients.count; i++) {
        Client *client = universe->clients.items[i];
        if (universe->now > client->heard + LONGEST_SILENCE) {
            universe->drops[DROP_SILENT]++;
            gate_hang_up(universe->gate, client->id);
        }
    }
}

// False when it is time to stop.
static bool take_rare_event(Universe *universe, int signals) {
    struct epoll_event event;
    if (epoll_wait(universe->events, &event, 1, 0) != 1)
        return true;
    int descriptor = event.data.fd;
    if (descriptor == signals)
        return signals_read(signals) == SIGUSR1;
    if (descriptor == worker_descriptor(universe->asset_worker))
        worker_finish(universe->asset_worker);
    if (descriptor == worker_descriptor(store_worker(universe->store)))
        worker_finish(store_worker(universe->store));
    for (size_t i = universe->worlds.count; i-- > 0;) {
        HostedWorld *world = universe->worlds.items[i];
        if (world->run && world->run->process.id && world->run->process.output == descriptor) {
            world_take_output(universe, world);
            break;
        }
    }
    gate_service(universe->gate);
    return true;
}

// Turns are short, so that a flood holds up nothing else. Whether there was anything to carry.
static bool carry_messages(Universe *universe, zmq_msg_t *message) {
    size_t requests = 0, replies = 0;
    for (void *client = NULL; requests < BATCH && gate_receive(universe->gate, message, &client);
         requests++)
        if (client)
            (((Client *)client)->person->role == ROLE(NODE) ? take_from_node : take_request)(
                universe, client, message);
    while (replies < BATCH && relay_reply(universe, message))
        replies++;
    return requests + replies > 0;
}

static void serve(Universe *universe, int signals) {
    int gate[GATE_DESCRIPTORS];
    gate_descriptors(universe->gate, gate);
    watch(universe, gate[1]);
    watch(universe, gate[2]);
    watch(universe, signals);
    watch(universe, worker_descriptor(universe->asset_worker));
    watch(universe, worker_descriptor(store_worker(universe->store)));
    struct pollfd polls[] = {{universe->events, POLLIN, 0},
                             {gate[0], POLLIN, 0},
                             {socket_descriptor(universe->to_worlds), POLLIN, 0}};
    zmq_msg_t message;
    zmq_msg_init(&message);
    double chores_done = clock_now();
    do {
        universe->now = clock_now();
        if (universe->now >= chores_done + CHORE_PERIOD) {
            do_chores(universe, universe->now - chores_done);
            chores_done = universe->now;
        }
        // A send can swallow a descriptor's edge, so it sleeps only after a turn with none.
        bool busy = carry_messages(universe, &message);
        clock_poll_until(polls, COUNT_OF(polls), busy ? 0 : chores_done + CHORE_PERIOD);
        universe->now = clock_now();
    } while (!polls[0].revents || take_rare_event(universe, signals));
    zmq_msg_close(&message);
}

bool universe_run(const UniverseSetup *setup, Error *error) {
    int signals = signals_open();
    Console *console = console_open();
    Universe *universe = memory_new(1, sizeof *universe);
    universe->setup = *setup;
    universe->notifier = console_notifier(console);
    bool opened = open_parts(universe, error);
    if (opened) {
        notify(&universe->notifier, "ready: serving %zu worlds on %s", universe->worlds.count,
               gate_address(universe->gate));
        serve(universe, signals);
    }
    close_parts(universe);
    free(universe);
    console_close(console);
    close(signals);
    return opened;
}
