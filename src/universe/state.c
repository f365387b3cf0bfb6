// Opens the universe's parts, keeps them, and closes them.
#include "base/clock.h"
#include "net/sockets.h"
#include "universe/links.h"
#include "universe/nodes.h"

#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

void list_remove(void **items, size_t *count, const void *item) {
    for (size_t i = *count; i-- > 0;) {
        if (items[i] == item) {
            memmove(&items[i], &items[i + 1], (--*count - i) * sizeof *items);
            return;
        }
    }
}

bool universe_open(Universe *universe, Error *error) {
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
                               universe_doorman(universe), error);
    return universe->gate && write_admin_identity(universe, error) && open_page(universe, error);
}

void universe_close(Universe *universe) {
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

void universe_keep(Universe *universe, double elapsed) {
    keep_nodes(universe);
    keep_regions(universe);
    keep_worlds(universe, elapsed);
    keep_recordings(universe);
    keep_clients(universe);
}
