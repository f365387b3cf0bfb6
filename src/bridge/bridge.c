#include "bridge/bridge.h"

#include "base/clock.h"
#include "base/console.h"
#include "base/memory.h"
#include "bridge/keys.h"
#include "bridge/status.h"

#include <signal.h>
#include <unistd.h>

// With this many samples waiting, the link is left unread until some are answered. They have been
// sent faster than any sensor gives them, and the rest wait in the link's buffer.
enum { PAUSE_READING_AT = 32 };

enum { POLL_SIGNALS, POLL_KEYS, POLL_CHILD, POLL_WORLD, POLL_LINK = POLL_WORLD + WORLD_LINE_POLLS };

struct Bridge {
    BridgeSetup setup;
    BridgeState state;
    double now;
    int signals;
    Keys keys;
    Console *console;
    Notifier notifier;
    Link *link;
    RobotPort *port;
    Synthesizer *synthesizer;
    WorldLine *world;
    StatusWindow status;
};

static bool ask_world(void *context, uint64_t id, const SenseRequest *request) {
    Bridge *bridge = context;
    return world_line_sense(bridge->world, id, request, bridge->now);
}

static void take_sensed(void *context, uint64_t id, const SenseReply *reply, double now) {
    synthesizer_take_reply(((Bridge *)context)->synthesizer, id, reply, now);
}

static void observe(void *context, const Result *result) {
    Bridge *bridge = context;
    status_count(&bridge->status, result);
    if (bridge->setup.observe)
        bridge->setup.observe(bridge->setup.context, result);
}

Bridge *bridge_open(const BridgeSetup *setup, Error *error) {
    Bridge *bridge = memory_new(1, sizeof *bridge);
    bridge->setup = *setup;
    bridge->status.since = bridge->now = clock_now();
    bridge->signals = signals_open();
    keys_open(&bridge->keys);
    bridge->console = console_open();
    bridge->notifier = console_notifier(bridge->console);
    bridge->synthesizer = memory_checked(
        synthesizer_new(setup->robot, &(SynthesizerSetup){setup->robot->fusion, setup->deadline,
                                                          setup->pose_timeout, bridge->notifier,
                                                          ask_world, observe, bridge}));
    synthesizer_set_fusion(bridge->synthesizer, !setup->fusion_off);
    bridge->link = link_open(setup->link, &bridge->notifier, error);
    WorldLineSetup world = {setup->world,     setup->robot, setup->deadline,
                            bridge->notifier, take_sensed,  bridge};
    if (!bridge->link || !(bridge->world = world_line_open(&world, bridge->now, error))) {
        bridge_close(bridge);
        return NULL;
    }
    bridge->port = robot_port_new(setup->protocol, bridge->synthesizer, setup->world->scene->frame,
                                  wire_of_link(bridge->link), bridge->notifier);
    if (link_kind(bridge->link) == LINK_UDPOUT) // or the robot could not know where to send
        link_write(bridge->link, LINK_ALL_PEERS, "", 0);
    return bridge;
}

static void tell_drops(const Bridge *bridge) {
    const char *names[LINK_DROP_CAUSES + 1] = {0};
    for (int i = 0; i < LINK_DROP_CAUSES; i++)
        names[i] = link_drop_name((LinkDrop)i);
    status_tell_counts("dropped", robot_port_drops(bridge->port), PORT_DROP_NAMES,
                       &bridge->notifier);
    status_tell_counts("not sent", link_counters(bridge->link)->drops, names, &bridge->notifier);
}

void bridge_close(Bridge *bridge) {
    if (!bridge)
        return;
    if (bridge->port) {
        synthesizer_expire(bridge->synthesizer, INFINITY);
        status_summarise(bridge_totals(bridge), &bridge->notifier);
        tell_drops(bridge);
    }
    world_line_close(bridge->world);
    link_close(bridge->link);
    robot_port_free(bridge->port);
    synthesizer_free(bridge->synthesizer);
    console_close(bridge->console);
    keys_close(&bridge->keys);
    close(bridge->signals);
    free(bridge);
}

const SynthesizerTotals *bridge_totals(const Bridge *bridge) {
    return synthesizer_totals(bridge->synthesizer);
}

static uint64_t count_drops(const Bridge *bridge) {
    uint64_t dropped = console_dropped(bridge->console);
    for (size_t i = 0; i < PORT_DROP_CAUSES; i++)
        dropped += robot_port_drops(bridge->port)[i];
    for (size_t i = 0; i < LINK_DROP_CAUSES; i++)
        dropped += link_counters(bridge->link)->drops[i];
    return dropped;
}

// On a terminal the line is redrawn each second; in a log it is added now and then.
static double show_status(Bridge *bridge) {
    bool terminal = console_is_terminal(bridge->console);
    double period = terminal ? 1 : 10;
    if (bridge->setup.quiet)
        return INFINITY;
    if (bridge->now >= bridge->status.since + period) {
        const char *state = !synthesizer_fusion_is_on(bridge->synthesizer) ? "FUSION OFF"
                            : world_line_is_joined(bridge->world)          ? "fusing"
                                                                           : "NO WORLD";
        char line[STATUS_TEXT_SIZE];
        status_line(&bridge->status, state, bridge_totals(bridge), count_drops(bridge), bridge->now,
                    line);
        if (terminal)
            console_set_status(bridge->console, line);
        else
            notify(&bridge->notifier, "%s", line);
    }
    return bridge->status.since + period;
}

static void take_key(Bridge *bridge, int key) {
    if (key == 'q') {
        bridge->state = BRIDGE_STOPPED;
    } else if (key == 'f') {
        bool on = !synthesizer_fusion_is_on(bridge->synthesizer);
        synthesizer_set_fusion(bridge->synthesizer, on);
        notify(&bridge->notifier,
               on ? "fusion is on" : "fusion is OFF: the robot gets real readings");
    } else if (key == 's') {
        status_summarise(bridge_totals(bridge), &bridge->notifier);
        tell_drops(bridge);
    }
}

static void announce(Bridge *bridge) {
    const BridgeSetup *setup = &bridge->setup;
    bridge->state = BRIDGE_SERVING;
    notify(&bridge->notifier, "ready: %s in %s, %s protocol on %s%s", setup->robot->name,
           setup->world->scene->name, ROBOT_PROTOCOL_NAMES[setup->protocol], setup->link,
           bridge->keys.descriptor >= 0 ? " (keys: f fusion off/on, s totals, q quit)" : "");
}

BridgeState bridge_turn(Bridge *bridge, Process *child, Error *error) {
    struct pollfd polls[POLL_LINK + LINK_MOST_POLLS] = {
        [POLL_SIGNALS] = {bridge->signals, POLLIN, 0},
        [POLL_KEYS] = {bridge->keys.descriptor, POLLIN, 0},
        [POLL_CHILD] = {child && child->id ? child->output : -1, POLLIN, 0}};
    double wake_at = show_status(bridge);
    // Replies are read before deadlines are judged, so that one that is here counts.
    world_line_prepare(bridge->world, &polls[POLL_WORLD], &wake_at);
    wake_at = lesser(wake_at, synthesizer_expire(bridge->synthesizer, clock_now()));
    if (bridge->state == BRIDGE_STARTING && world_line_is_joined(bridge->world)) {
        announce(bridge);
        return bridge->state;
    }
    bool reading = synthesizer_pending(bridge->synthesizer) < PAUSE_READING_AT;
    size_t link_polls = reading ? link_prepare(bridge->link, &polls[POLL_LINK], &wake_at) : 0;
    clock_poll_until(polls, POLL_LINK + link_polls, wake_at);
    bridge->now = clock_now();

    Listener listener = robot_port_listener(bridge->port);
    if (reading)
        listener_service(&listener, bridge->link, &polls[POLL_LINK], bridge->now);
    if (polls[POLL_SIGNALS].revents)
        take_key(bridge, signals_read(bridge->signals) == SIGUSR1 ? 'f' : 'q');
    if (polls[POLL_KEYS].revents)
        take_key(bridge, keys_read(&bridge->keys));
    if (polls[POLL_CHILD].revents)
        process_read(child, &bridge->notifier);
    if (!world_line_service(bridge->world, &polls[POLL_WORLD], bridge->now, error))
        bridge->state = BRIDGE_FAILED;
    return bridge->state;
}
