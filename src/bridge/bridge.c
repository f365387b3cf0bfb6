#include "bridge/bridge.h"

#include "base/clock.h"
#include "base/console.h"
#include "base/memory.h"
#include "bridge/fittings.h"
#include "bridge/herald.h"
#include "bridge/keys.h"
#include "bridge/preflight.h"
#include "bridge/scribe.h"
#include "scene/site.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

// Samples that come faster than this, a second, are a burst from no sensor. The links that bring
// them are left unread until some are answered, and the rest wait in the links.
static const double FASTEST_SAMPLING = 1600;

// The key turns fusion on only this many seconds after it was last pressed, so that one that is
// held or hammered in a hurry leaves it off.
static const double KEY_REST = 1;

enum {
    POLL_SIGNALS,
    POLL_KEYS,
    POLL_CHILD,
    POLL_WORLD,
    POLL_FITTINGS = POLL_WORLD + WORLD_LINE_POLLS, // and then the links
};

struct Bridge {
    BridgeSetup setup;
    BridgeState state;
    double now;
    int signals;
    Keys keys;
    Console *console;
    Scribe scribe;
    Notifier notifier;
    Rigging *rigging;
    Synthesizer *synthesizer;
    WorldLine *world;
    Berth berth;
    Fittings fittings;
    StatusWindow status;
    Herald herald;
    Preflight *preflight; // NULL unless this is a check
    double stop_at, fusion_key_at;
    bool served, paused, told_of_floor;
    // From the newest result that had a pose.
    bool lost, walls_back, wall_warning;
    Uncertainty uncertainty;
    struct pollfd polls[POLL_FITTINGS + MOST_FITTING_POLLS + SWITCHBOARD_POLLS];
};

static bool ask_world(void *context, uint64_t id, const SenseRequest *request) {
    Bridge *bridge = context;
    return world_line_sense(bridge->world, id, request, bridge->now);
}

static bool ask_for_vehicle(void *context, Gpool__Request *request) {
    Bridge *bridge = context;
    return world_line_ask(bridge->world, request, bridge->now);
}

static void take_reply(void *context, const Gpool__Reply *reply) {
    Bridge *bridge = context;
    if (bridge->rigging)
        tether_take_reply(bridge->rigging->tether, reply, clock_now());
}

// A robot that holds its altitude over such a seabed would dive into the real floor.
static void warn_of_floor(Bridge *bridge, double floor) {
    double seabed = bridge->setup.world->scene->seabed;
    if (bridge->told_of_floor || bridge->setup.robot->fusion != FUSION_OPEN || !(floor > 0) ||
        seabed <= floor)
        return;
    bridge->told_of_floor = true;
    char depth[48] = "the scene has no seabed, so open water goes on";
    if (bridge->setup.world->scene->site->bed.kind != COVER_NONE)
        snprintf(depth, sizeof depth, "the virtual seabed may lie");
    if (isfinite(seabed))
        snprintf(depth, sizeof depth, "the virtual seabed (%g m) lies", seabed);
    notify(&bridge->notifier,
           "warning: %s below the real floor (%g m); only the guard of %g m will show the robot "
           "that floor",
           depth, floor, bridge->setup.rig->guard);
}

static void take_sensed(void *context, uint64_t id, const SenseReply *reply, double now) {
    Bridge *bridge = context;
    synthesizer_take_reply(bridge->synthesizer, id, reply, now);
    warn_of_floor(bridge, reply->pool_depth); // only the world knows a mesh's
}

static void observe(void *context, const Result *result) {
    Bridge *bridge = context;
    status_count(&bridge->status, result);
    fittings_take(&bridge->fittings, result, bridge->now);
    herald_take(&bridge->herald, result, bridge->now);
    const Rigging *rigging = bridge->rigging;
    scribe_result(&bridge->scribe, result, rigging->tracks ? &rigging->tracker : NULL);
    if (result->wall_warning)
        rigging_warn_of_wall(bridge->rigging, bridge->now);
    bridge->wall_warning = result->wall_warning;
    if (result->stale == STALE_NOT || result->stale == STALE_LOST) {
        bridge->lost = result->stale == STALE_LOST;
        bridge->walls_back = result->walls_back;
        bridge->uncertainty = result->uncertainty;
    }
    if (bridge->preflight)
        preflight_count(bridge->preflight, result, bridge->now);
    if (bridge->setup.observe)
        bridge->setup.observe(bridge->setup.context, result);
}

Bridge *bridge_open(const BridgeSetup *setup, Error *error) {
    Bridge *bridge = memory_new(1, sizeof *bridge);
    bridge->setup = *setup;
    bridge->herald.gauge.since = bridge->status.since = bridge->now = clock_now();
    bridge->signals = signals_open();
    keys_open(&bridge->keys);
    bridge->console = console_open();
    bridge->scribe = (Scribe){.console = console_notifier(bridge->console), .trial = setup->trial};
    bridge->notifier = scribe_notifier(&bridge->scribe);
    bridge->synthesizer = memory_checked(synthesizer_new(
        setup->robot,
        &(SynthesizerSetup){setup->robot->fusion, setup->deadline, setup->pose_timeout,
                            bridge->notifier, ask_world, observe, bridge, setup->rig->guard}));
    synthesizer_set_fusion(bridge->synthesizer, !setup->fusion_off);
    struct timespec today;
    clock_gettime(CLOCK_REALTIME, &today);
    bridge->rigging = rigging_open(
        &(RiggingSetup){setup->rig, setup->world->scene, bridge->synthesizer, bridge->notifier,
                        setup->pose_timeout, bridge->now, seconds_of(today),
                        bridge->keys.descriptor >= 0, setup->check_for > 0,
                        setup->aligns || setup->robot->localize, ask_for_vehicle, bridge},
        error);
    if (setup->check_for > 0) {
        bridge->preflight = memory_new(1, sizeof(Preflight));
        bridge->preflight->last_placed = -INFINITY;
    }
    bridge->stop_at = INFINITY;
    bridge->fusion_key_at = -INFINITY;
    bridge->berth =
        (Berth){bridge, &bridge->setup, bridge->rigging, .console = bridge->scribe.console};
    bool ready = bridge->rigging && fittings_open(&bridge->fittings, &bridge->berth, error) &&
                 scribe_start(&bridge->scribe, &setup->record, setup->world->scene, setup->robot,
                              &bridge->rigging->board, bridge->now, error);
    recorder_note_step(bridge->scribe.recorder, setup->world->step);
    WorldLineSetup world = {setup->world, setup->robot, setup->deadline,         bridge->notifier,
                            take_sensed,  bridge,       bridge->scribe.recorder, take_reply};
    bridge->berth.world = bridge->world =
        ready ? world_line_open(&world, bridge->now, error) : NULL;
    bridge->berth.recorder = bridge->scribe.recorder;
    if (!bridge->world || !fittings_start(&bridge->fittings, bridge->now, error)) {
        bridge_close(bridge);
        return NULL;
    }
    tether_record(bridge->rigging->tether, bridge->scribe.recorder);
    warn_of_floor(bridge, setup->robot->pool.size.z);
    return bridge;
}

static void tell_totals(const Bridge *bridge) {
    status_summarise(bridge_totals(bridge), &bridge->notifier);
    rigging_tell_totals(bridge->rigging);
    fittings_tell_totals(&bridge->fittings);
    world_line_tell_totals(bridge->world);
}

void bridge_close(Bridge *bridge) {
    if (!bridge)
        return;
    if (bridge->world) {
        synthesizer_give_up(bridge->synthesizer, bridge->now);
        tell_totals(bridge);
    }
    fittings_close(&bridge->fittings);
    rigging_close(bridge->rigging, bridge->now);
    world_line_close(bridge->world);
    scribe_close(&bridge->scribe, bridge->setup.world, bridge->served);
    free(bridge->preflight);
    herald_clear(&bridge->herald);
    synthesizer_free(bridge->synthesizer);
    console_close(bridge->console);
    keys_close(&bridge->keys);
    close(bridge->signals);
    free(bridge);
}

const SynthesizerTotals *bridge_totals(const Bridge *bridge) {
    return synthesizer_totals(bridge->synthesizer);
}

const char *bridge_world_address(const Bridge *bridge) {
    return world_line_own_address(bridge->world);
}

bool bridge_has_audience(const Bridge *bridge) {
    return world_line_has_audience(bridge->world);
}

bool bridge_source_frame(const Bridge *bridge, Pose *frame) {
    const Tracker *tracker = &bridge->rigging->tracker;
    *frame = tracker->frame;
    return !bridge->rigging->tracks || (tracker->state == TRACKER_PLACED && tracker->jumps == 0);
}

bool bridge_report_check(const Bridge *bridge, FILE *output) {
    bool good = preflight_report(bridge->preflight, bridge->rigging,
                                 world_line_is_joined(bridge->world), bridge->now, output);
    return fittings_report(&bridge->fittings, bridge->now, output) && good;
}

const char *bridge_describe_state(const Bridge *bridge) {
    const Tracker *tracker = &bridge->rigging->tracker;
    if (bridge->wall_warning)
        return "REAL WALL";
    if (!synthesizer_fusion_is_on(bridge->synthesizer))
        return "FUSION OFF";
    if (!world_line_is_joined(bridge->world))
        return "NO WORLD";
    if (tracker->state == TRACKER_LOST)
        return "NOT PLACED";
    bool fresh =
        !bridge->rigging->tracks || tracker_age(tracker, bridge->now) < bridge->setup.pose_timeout;
    return !fresh                                 ? "NO POSE"
           : bridge->lost                         ? "LOST"
           : bridge->walls_back                   ? "WALLS BACK"
           : world_line_is_offline(bridge->world) ? "OFFLINE"
                                                  : "fusing";
}

uint64_t bridge_count_drops(const Bridge *bridge) {
    return console_dropped(bridge->console) + rigging_count_drops(bridge->rigging) +
           fittings_count_drops(&bridge->fittings) + recorder_drops(bridge->scribe.recorder);
}

// On a terminal the line is redrawn each second; in a log it is added now and then.
static double show_status(Bridge *bridge) {
    bool terminal = console_is_terminal(bridge->console);
    double period = terminal ? 1 : 10;
    if (bridge->setup.quiet)
        return INFINITY;
    if (bridge->now >= bridge->status.since + period) {
        uint64_t dropped = bridge_count_drops(bridge);
        char line[STATUS_TEXT_SIZE];
        status_line(&bridge->status, bridge_describe_state(bridge), bridge_totals(bridge), dropped,
                    bridge->now, line);
        if (bridge->setup.robot->localize)
            status_add_uncertainty(bridge->uncertainty, line);
        fittings_add_status(&bridge->fittings, bridge->now, line);
        world_line_add_status(bridge->world, bridge->now, line, sizeof line);
        if (terminal)
            console_set_status(bridge->console, line);
        else
            notify(&bridge->scribe.console, "%s", line);
    }
    return bridge->status.since + period;
}

static void toggle_fusion(Bridge *bridge) {
    bool on = !synthesizer_fusion_is_on(bridge->synthesizer);
    synthesizer_set_fusion(bridge->synthesizer, on);
    notify(&bridge->notifier, on ? "fusion is on" : "fusion is OFF: the robot gets real readings");
}

static void take_key(Bridge *bridge, int key) {
    if (key == 'q') {
        bridge->state = BRIDGE_STOPPED;
    } else if (key == 'f') {
        if (synthesizer_fusion_is_on(bridge->synthesizer) ||
            bridge->now >= bridge->fusion_key_at + KEY_REST)
            toggle_fusion(bridge);
        bridge->fusion_key_at = bridge->now;
    } else if (key == 'n') {
        scribe_mark(&bridge->scribe);
    } else if (key == 's') {
        tell_totals(bridge);
    } else if (key == 'm' && bridge->rigging->tracks) {
        notify(&bridge->notifier, tracker_place(&bridge->rigging->tracker, bridge->now)
                                      ? "placed on the mark"
                                      : "there is no fresh pose to place; try again when there is");
    }
}

static void announce(Bridge *bridge) {
    const BridgeSetup *setup = &bridge->setup;
    const Rig *rig = setup->rig;
    bridge->state = BRIDGE_SERVING;
    bridge->served = true;
    if (setup->check_for > 0)
        bridge->stop_at = bridge->now + setup->check_for;
    char port[LINK_TEXT_SIZE + 32] = "", taps[32] = "";
    if (rig->link[0])
        snprintf(port, sizeof port, ", %s protocol on %s", ROBOT_PROTOCOL_NAMES[rig->protocol],
                 rig->link);
    size_t tap_count = rig->tap_count + rig->modem_tap_count;
    if (tap_count > 0)
        snprintf(taps, sizeof taps, ", %zu tap%s", tap_count, tap_count == 1 ? "" : "s");
    char keys[96] = "";
    if (bridge->keys.descriptor >= 0)
        snprintf(keys, sizeof keys, " (keys: f fusion off/on, %s%ss totals, q quit)",
                 bridge->rigging->tracks ? "m on the mark, " : "",
                 bridge->scribe.recorder ? "n note this moment, " : "");
    notify(&bridge->notifier, "ready: %s in %s%s%s%s", setup->robot->name,
           setup->world->scene->name, port, taps, keys);
}

BridgeState bridge_turn(Bridge *bridge, Process *child, Error *error) {
    struct pollfd *polls = bridge->polls;
    polls[POLL_SIGNALS] = (struct pollfd){bridge->signals, POLLIN, 0};
    polls[POLL_KEYS] = (struct pollfd){bridge->keys.descriptor, POLLIN, 0};
    polls[POLL_CHILD] = (struct pollfd){child && child->id ? child->output : -1, POLLIN, 0};
    double wake_at = lesser(show_status(bridge), bridge->stop_at);
    // The rest of a frame may be waiting in a link that was left unread, so that is not yet late.
    bool ticked = !bridge->paused;
    if (ticked)
        wake_at = lesser(wake_at, rigging_tick(bridge->rigging, bridge->now));
    Tidings tidings = {bridge->rigging, bridge->setup.trial, bridge_describe_state(bridge)};
    wake_at = lesser(wake_at, herald_advance(&bridge->herald, bridge->world, tidings, bridge->now));
    // Replies are read before deadlines are judged, so that one that is here counts.
    world_line_prepare(bridge->world, &polls[POLL_WORLD], &wake_at);
    wake_at = lesser(wake_at, fittings_tick(&bridge->fittings, bridge->now));
    wake_at = lesser(wake_at, synthesizer_expire(bridge->synthesizer, clock_now()));
    if (bridge->state == BRIDGE_STARTING && world_line_is_joined(bridge->world) &&
        fittings_are_ready(&bridge->fittings) && tether_is_ready(bridge->rigging->tether)) {
        announce(bridge);
        return bridge->state;
    }
    double pending = (double)synthesizer_pending(bridge->synthesizer);
    bool paused =
        pending >= clamp(FASTEST_SAMPLING * bridge->setup.deadline, 32, MOST_PENDING / 2.0) ||
        (pending > 0 && rigging_is_crowded(bridge->rigging));
    if (!ticked && !paused)
        wake_at = bridge->now;
    bridge->paused = paused;
    Switchboard *board = &bridge->rigging->board;
    size_t first_link = POLL_FITTINGS + fittings_prepare(&bridge->fittings, &polls[POLL_FITTINGS]);
    size_t link_polls = switchboard_prepare(board, paused, &polls[first_link], &wake_at);
    clock_poll_until(polls, first_link + link_polls, wake_at);
    bridge->now = clock_now();
    recorder_advance(bridge->scribe.recorder, bridge->now);

    switchboard_service(board, &polls[first_link], bridge->now);
    if (bridge->now >= bridge->stop_at)
        bridge->state = BRIDGE_STOPPED;
    if (polls[POLL_SIGNALS].revents && signals_read(bridge->signals) == SIGUSR1)
        toggle_fusion(bridge);
    else if (polls[POLL_SIGNALS].revents)
        bridge->state = BRIDGE_STOPPED;
    if (polls[POLL_KEYS].revents)
        take_key(bridge, keys_read(&bridge->keys));
    if (polls[POLL_CHILD].revents)
        process_read(child, &bridge->notifier);
    if (!world_line_service(bridge->world, &polls[POLL_WORLD], bridge->now, error))
        bridge->state = BRIDGE_FAILED;
    fittings_service(&bridge->fittings, &polls[POLL_FITTINGS], bridge->now);
    return bridge->state;
}
