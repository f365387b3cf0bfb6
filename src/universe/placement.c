// Where a world runs: on a node if one has room, and else here. While an earlier run may still be
// going on a node, it runs nowhere, and its requests are held.
#include "host/loader.h"
#include "universe/links.h"
#include "universe/nodes.h"

#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { MOST_HELD = 256 };
static const double RESTART_RATE = 80, RESTART_BURST = 8; // worlds a second, and at once

typedef struct {
    Badge badge;
    size_t size;
    uint8_t bytes[];
} HeldRequest;

typedef struct Held {
    size_t count;
    HeldRequest *requests[MOST_HELD];
} Held;

static bool hold(Held *held, const Badge *badge, const void *bytes, size_t size) {
    if (held->count == MOST_HELD)
        return false;
    HeldRequest *request = held->requests[held->count++] = memory_new(1, sizeof *request + size);
    *request = (HeldRequest){*badge, size};
    memcpy(request->bytes, bytes, size);
    return true;
}

static void free_held(Held *held) {
    for (size_t i = 0; held && i < held->count; i++)
        free(held->requests[i]);
    free(held);
}

bool world_send(Universe *universe, const HostedWorld *world, const Badge *badge, const void *bytes,
                size_t size) {
    const Run *run = world->run;
    if (run->held)
        return hold(run->held, badge, bytes, size);
    if (run->tenancy)
        return tenancy_send(universe, run->tenancy, badge, bytes, size);
    return world_socket_send(universe->to_worlds, run->route, badge, bytes, size);
}

static bool start_here(Universe *universe, HostedWorld *world, Gpool__WorldStart *start,
                       Error *error) {
    Run *run = world->run;
    start->folder = world->team->folder;
    if (universe->setup.record)
        start->recordings = world->team->recordings;
    run->listener = world_listener_open(error);
    if (run->listener < 0 || !world_process_start(&run->process, run->listener, start, error))
        return false;
    world_socket_connect(universe->to_worlds, run->route, run->listener, run->address);
    epoll_ctl(universe->events, EPOLL_CTL_ADD, run->process.output,
              &(struct epoll_event){EPOLLIN, {.fd = run->process.output}});
    return true;
}

static bool start_somewhere(Universe *universe, HostedWorld *world, bool here, Error *error) {
    Gpool__Edit **edits = memory_new(world->edits.count, sizeof(Gpool__Edit *));
    for (size_t i = 0; i < world->edits.count; i++)
        edits[i] = world->edits.items[i]->edit;
    Gpool__WorldStart start = GPOOL__WORLD_START__INIT;
    start.path = world->full_name;
    start.n_files = world->files.count;
    start.files = world->files.items;
    start.n_edits = world->edits.count;
    start.edits = edits;
    start.revision = world->revision;
    start.tick = world->tick;
    start.paused = world->paused;
    start.memory_limit = (uint64_t)(universe->setup.world_memory * 1e6);
    Scratch scratch = {0};
    region_describe(universe, world, &start, &scratch);
    world->run->tenancy = here ? NULL : tenancy_begin(universe, world, &start);
    bool started = world->run->tenancy || start_here(universe, world, &start, error);
    free(edits);
    scratch_clear(&scratch);
    return started;
}

// Starting all of a lost node's worlds at once would hold up every other world's readings. Half of
// each burst is kept for those that somebody is waiting for.
static bool has_its_turn(Universe *universe, const Held *held) {
    Bucket *restarts = &universe->restarts;
    bucket_fill(restarts, RESTART_RATE, RESTART_BURST, universe->now);
    if (restarts->level < 1 + (held->count > 0 ? 0 : RESTART_BURST / 2))
        return false;
    restarts->level--;
    return true;
}

static double time_to_load(const Universe *universe, const HostedWorld *world) {
    for (size_t i = 0; i < world->edits.count; i++)
        if (strstr(world->edits.items[i]->edit->definition, "mesh"))
            return universe->setup.load_time + LONGEST_MESH_RELOAD;
    return universe->setup.load_time;
}

bool world_place(Universe *universe, HostedWorld *world, bool here) {
    Run *run = world->run;
    run->started = run->heard = run->pinged = universe->now;
    run->patient_until = universe->now + time_to_load(universe, world);
    if (world_is_fenced(universe, world) || (run->held && !has_its_turn(universe, run->held))) {
        run->held = run->held ? run->held : memory_new(1, sizeof(Held));
        return true;
    }
    run->route = ++universe->last_route << 8 | 1; // a route must not start with a zero byte
    Error error;
    if (!start_somewhere(universe, world, here, &error)) {
        snprintf(world->cause, sizeof world->cause, "%s", error.text);
        world_stop(universe, world);
        return false;
    }
    Held *held = run->held;
    run->held = NULL;
    tell_world(universe, world, NULL, GPOOL__REQUEST__BODY_HEARTBEAT);
    for (size_t i = 0; held && i < held->count; i++)
        universe->drops[DROP_WORLD_BUSY] +=
            !world_send(universe, world, &held->requests[i]->badge, held->requests[i]->bytes,
                        held->requests[i]->size);
    free_held(held);
    return true;
}

void world_unplace(Universe *universe, HostedWorld *world) {
    Run *run = world->run;
    if (run->tenancy) // the next lease leaves it out
        run->tenancy->world = NULL;
    if (universe->setup.record && run->ready && run->process.id) {
        epoll_ctl(universe->events, EPOLL_CTL_DEL, run->process.output, NULL);
        let_finish(universe, &run->process);
    }
    process_stop(&run->process);
    if (run->address[0])
        zmq_disconnect(universe->to_worlds, run->address);
    if (run->listener >= 0)
        close(run->listener);
    free_held(run->held);
}
