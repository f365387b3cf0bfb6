#include "host/pacing.h"

#include "base/memory.h"
#include "host/border.h"
#include "host/fleet_messages.h"
#include "host/managers.h"
#include "scene/joint.h"
#include "world/guard.h"

#include <string.h>

// A world that is further behind than this, in seconds, does not try to catch up.
static const double LONGEST_CATCH_UP = 0.5;
// For each subscriber: about 4 MB a second.
static const double MOST_POSES_A_SECOND = 200000;

static void hear(void *context, const Happening *happening) {
    Host *host = context;
    host->pacing->diverged += strcmp(happening->kind, "diverged") == 0;
    host_note_event(host, happening->kind, happening->robot, happening->detail);
}

static void breathe(void *context) {
    const Pacing *pacing = ((Host *)context)->pacing;
    const Listening *listening = &pacing->listening;
    // Only so many, or a robot that never pauses would keep the step from ending.
    for (int i = 0; i < 4 && pacing->stepping && listening->take_one; i++)
        if (pacing->postponed_count == MOST_POSTPONED || !listening->take_one(listening->context))
            return;
}

void pacing_open(Host *host, double step) {
    host->world->step = step > 0 ? step : host->world->step;
    host->pacing = memory_new(1, sizeof *host->pacing);
    host->world->audience = (Audience){hear, breathe, host};
}

void pacing_close(Host *host) {
    host->world->audience = (Audience){0};
    drivers_clear(&host->pacing->drivers);
    fleet_log_clear(&host->pacing->log);
    free(host->pacing);
}

void host_listen_in_steps(Host *host, Listening listening) {
    host->pacing->listening = listening;
}

bool host_is_in_use(const Host *host) {
    return host->world->ghost_count > 0 || host->pacing->in_use;
}

bool pacing_postpones(Host *host, const Route *route, const Gpool__Request *request,
                      const uint8_t *bytes, size_t size) {
    Pacing *pacing = host->pacing;
    bool waits = pacing->stepping && !(request && request->body_case == GPOOL__REQUEST__BODY_SENSE);
    for (size_t i = 0; pacing->stepping && i < pacing->postponed_count; i++) {
        const Postponed *earlier = &pacing->postponed[i];
        waits |= earlier->comes_first && route_equal(&earlier->route, route);
    }
    if (!waits)
        return false;
    bool comes_first = request && (request->body_case == GPOOL__REQUEST__BODY_JOIN ||
                                   request->body_case == GPOOL__REQUEST__BODY_EDIT);
    pacing->postponed[pacing->postponed_count++] =
        (Postponed){*route, memory_copy(bytes, size), size, comes_first};
    return true;
}

static void take_step(Host *host, double now) {
    Pacing *pacing = host->pacing;
    border_before_step(host, now);
    pacing->stepping = true;
    managers_advance(host->world, host->world->tick + 1);
    pacing->stepping = false;
    fleet_log_step(&pacing->log, host->world, false);
    watch_take_step(&host->watch, host->world, now);
    drivers_after_step(host, now);
    border_after_step(host, now);
    for (size_t i = 0; i < pacing->postponed_count; i++) {
        const Postponed *message = &pacing->postponed[i];
        host_receive(host, &message->route, message->bytes, message->size, now);
        free(message->bytes);
    }
    pacing->postponed_count = 0;
}

void pacing_follow(Host *host, double now) {
    World *world = host->world;
    bool ready = false;
    if (world->paused || drivers_hold_clock(host, &ready))
        host->started = now - world_time(world);
    else if (world->fleet->count == 0 && !host->pacing->stepping)
        managers_advance(world, (uint64_t)greater((double)world->tick,
                                                  (now - host->started) / world->step + 1e-6));
}

double pacing_advance(Host *host, double now) {
    World *world = host->world;
    bool ready = false;
    pacing_follow(host, now);
    if (drivers_hold_clock(host, &ready)) {
        if (!ready || border_awaits_vehicle(host, now))
            return INFINITY;
        take_step(host, now);
        host->started = now - world_time(world);
        return now;
    }
    if (world->paused || world->fleet->count == 0)
        return INFINITY;
    double late = now - (host->started + world_time(world) + world->step);
    if (late > LONGEST_CATCH_UP) {
        host->pacing->lost += late;
        host->started += late;
    }
    if (late < 0)
        return now - late;
    take_step(host, now);
    return now; // what came meanwhile may have changed who keeps the time
}

void host_rewind(Host *host, double now) {
    host_rewind_halfway(host, now);
    managers_advance(host->world, 0);
}

void host_rewind_halfway(Host *host, double now) {
    border_before_rewind(host, now);
    world_stop_managers(host->world);
    world_set_tick(host->world, 0);
    fleet_restart(host->world);
    host->started = now;
    host->pacing->diverged = 0;
}

bool host_may_rewind(const Host *host, Error *error) {
    Draft as_it_is = {host->world, .view = *host->world->view};
    return draft_is_safe(&as_it_is, 0, error) && vehicles_may_restart(host->world, error);
}

Gpool__FleetStatus *draft_fleet_status(const Host *host, Gpool__FleetStatus *room) {
    const Drivers *drivers = &host->pacing->drivers;
    gpool__fleet_status__init(room);
    room->vehicles = (uint32_t)scene_own_vehicles(host->world->scene);
    room->diverged = host->pacing->diverged;
    room->lost = host->pacing->lost;
    for (size_t i = 0; i < drivers->count; i++)
        room->lockstep |= drivers->items[i].holds;
    return room->vehicles > 0 ? room : NULL;
}

void snapshot_add_fleet(const Host *host, Gpool__Snapshot *snapshot, double *due, Scratch *scratch,
                        double now) {
    const Fleet *fleet = host->world->fleet;
    if (snapshot->has_obstacles)
        border_draft_frontiers(host, snapshot);
    if (fleet->count == 0 || (now < *due && !snapshot->has_obstacles))
        return;
    *due = now + (double)fleet->count / MOST_POSES_A_SECOND;
    if (snapshot->has_obstacles) {
        snapshot->n_groups = fleet->squad_count;
        snapshot->groups = draft_groups(host->world, scratch);
    }
    snapshot->traffic = scratch_new(scratch, 1, sizeof *snapshot->traffic);
    *snapshot->traffic = draft_traffic(host->world, 0, fleet->count,
                                       scratch_new(scratch, fleet->count, TRAFFIC_VEHICLE_SIZE));
}
