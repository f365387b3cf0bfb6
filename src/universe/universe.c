// The server's loop.
#include "base/clock.h"
#include "base/console.h"
#include "net/sockets.h"
#include "universe/state.h"

#include <signal.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { BATCH = 32 };
static const double CHORE_PERIOD = 0.1;

static void watch(const Universe *universe, int descriptor) {
    epoll_ctl(universe->events, EPOLL_CTL_ADD, descriptor,
              &(struct epoll_event){EPOLLIN, {.fd = descriptor}});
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
         requests++) {
        if (!client)
            continue;
        universe->now = clock_now(); // a lease counts from a time after its report was sent
        take_message(universe, client, message);
    }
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
            gate_keep(universe->gate, universe->now);
            universe_keep(universe, universe->now - chores_done);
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
    universe->now = clock_now();
    bool opened = universe_open(universe, error);
    if (opened) {
        notify(&universe->notifier, "ready: serving %zu worlds on %s", universe->worlds.count,
               gate_address(universe->gate));
        serve(universe, signals);
    }
    universe_close(universe);
    free(universe);
    console_close(console);
    close(signals);
    return opened;
}
