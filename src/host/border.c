// When dispatches go, and what is known of the other worlds and their clocks.
#include "base/memory.h"
#include "host/border_state.h"
#include "host/loader.h"
#include "host/pacing.h"

// Seconds between dispatches: at the least, while something moves across a border, and at most.
static const double LEAST_PERIOD = 0.004, BUSY_PERIOD = 0.025, IDLE_PERIOD = 0.1;
static const double LEAST_SIGHT = 200;  // metres; it serves cameras and imaging sonars
static const double CLOCK_DRIFT = 1e-4; // the most that two machines' clocks are taken to differ by

static double sight_of(const Scene *scene) {
    double sight = LEAST_SIGHT;
    for (size_t i = 0; i < scene->robot_count + scene->group_count; i++)
        for (size_t j = 0; j < scene->robots[i].sensor_count; j++)
            sight = greater(sight, scene->robots[i].sensors[j].max);
    return sight;
}

void border_open(Host *host, Region *region) {
    Border *border = host->border = memory_new(1, sizeof *border);
    border->host = host;
    border->region = region;
    border->fleet = host->world->fleet;
    border->run = region->start->region->run;
    border->sight = sight_of(region->scene);
    border->berths = memory_new(border->fleet->count, sizeof(Berth));
    border->dispatched = -INFINITY;
    for (size_t i = 0; i < region->count; i++)
        border->peers[i] = (Peer){.heard = -INFINITY, .lag = NAN};
    if (!region->joint)
        return;
    region_furnish(region, host->world);
    crossings_begin(border);
}

void border_close(Host *host) {
    Border *border = host->border;
    if (!border)
        return;
    for (size_t i = 0; i < border->order_count; i++)
        free(border->orders[i].message.order.data);
    for (size_t i = 0; i < border->fleet->count; i++)
        free(border->berths[i].parcel.data);
    packets_clear(border);
    free(border->berths);
    free(border);
    host->border = NULL;
}

bool border_is_running(const Border *border) {
    bool ready = false;
    return !border->host->world->paused && !drivers_hold_clock(border->host, &ready);
}

double border_stood(const Border *border, double now) {
    const Host *host = border->host;
    return border_is_running(border) ? host->started + world_time(host->world) : now;
}

bool peer_is_alive(const Peer *peer, double now) {
    return now < peer->heard + BORDER_SILENCE;
}

bool border_find(const Border *border, uint32_t key, size_t *vehicle) {
    uint32_t address = 0;
    size_t real = border->region->scene->robot_count;
    bool found = region_address(border->region, key, &address) && address >= real;
    *vehicle = address - real;
    return found;
}

void border_hurry(Border *border) {
    border->due = lesser(border->due, border->dispatched + LEAST_PERIOD);
}

// The quickest way there is taken to be as quick as the quickest way back, as NTP takes it.
static bool hear_peer(Border *border, const Gpool__Dispatch *dispatch, double now) {
    const Region *region = border->region;
    if (dispatch->sender >= region->count || dispatch->sender == region->own ||
        !isfinite(dispatch->sent + dispatch->stood + dispatch->time))
        return false;
    Peer *peer = &border->peers[dispatch->sender];
    if (dispatch->run > peer->run)
        *peer = (Peer){dispatch->run, .sent = -INFINITY, .lag = NAN};
    if (dispatch->run < peer->run || dispatch->sent <= peer->sent)
        return false; // it has been overtaken
    peer->lag = fmin(peer->lag + CLOCK_DRIFT * (now - peer->heard), now - dispatch->sent);
    double back = region->own < dispatch->n_lags ? dispatch->lags[region->own] : NAN;
    peer->skew = isfinite(back) && peer->lag + back >= 0 ? (peer->lag - back) / 2 : peer->lag;
    peer->heard = now;
    peer->sent = dispatch->sent;
    peer->running = dispatch->running;
    peer->time = dispatch->time;
    peer->stood = dispatch->stood + peer->skew;
    return true;
}

static void show_scenery(const Call *call, const EditSite *site, const Gpool__Witness *edits) {
    region_refurnish(call->host->border->region, call->host->world, site, edits);
    border_after_edit(call->host, call->now);
}

static void say_nothing(const Call *call) {
    (void)call;
}

static void take_scenery(const Call *call, const Gpool__Scenery *scenery) {
    Province *province = &call->host->border->region->provinces[scenery->province % MOST_PROVINCES];
    if (!province->scenery || scenery->revision <= province->revision)
        return;
    Gpool__Witness told = GPOOL__WITNESS__INIT;
    told.revision = province->revision = scenery->revision;
    told.edits = memory_new(scenery->n_edits, sizeof(Gpool__Edit *));
    for (size_t i = 0; i < scenery->n_edits; i++) {
        told.edits[told.n_edits] =
            gpool__edit__unpack(NULL, scenery->edits[i].len, scenery->edits[i].data);
        told.n_edits += told.edits[told.n_edits] != NULL;
    }
    loader_submit(call, (Revision){province->scenery, &told, show_scenery, say_nothing});
    while (told.n_edits > 0)
        gpool__edit__free_unpacked(told.edits[--told.n_edits], NULL);
    free(told.edits);
}

void border_receive(const Call *call, const Gpool__BorderNews *news) {
    Border *border = call->host->border;
    border->universe = *call->route;
    border->greeted = border->has_route ? border->greeted : call->now;
    border->has_route = true;
    if (!border->region->joint)
        return;
    if (news->scenery)
        take_scenery(call, news->scenery);
    for (size_t i = 0; i < news->n_passages; i++)
        crossing_take_passage(border, news->passages[i], call->now);
    if (news->dispatch && hear_peer(border, news->dispatch, call->now)) {
        glimpses_take(border, news->dispatch, call->now);
        orders_take(border, news->dispatch);
        crossings_take_summons(border, news->dispatch, call->now);
        packets_take(border, news->dispatch, call->now);
    }
    glimpses_show(border, border_stood(border, call->now));
}

static Gpool__BorderStatus status_of(const Border *border) {
    Gpool__BorderStatus status = GPOOL__BORDER_STATUS__INIT;
    for (size_t i = 0; i < border->fleet->count; i++) {
        bool here = !border->fleet->vehicles[i].away;
        status.vehicles += here;
        status.guests +=
            here && border->region->joint && key_home(border->berths[i].key) != border->region->own;
    }
    status.departed = border->departed;
    status.arrived = border->arrived;
    status.dropped = border->dropped;
    status.trouble = border->region->trouble.text;
    return status;
}

static void dispatch(Border *border, double now) {
    const Region *region = border->region;
    Outgoing out = {GPOOL__DISPATCH__INIT, .now = now};
    Gpool__Dispatch *message = &out.message;
    if (region->joint) {
        orders_stop_orphans(border, now);
        crossings_review(border, now);
        crossings_draft(border, &out);
        glimpses_draft(border, &out);
        orders_draft(border, &out);
        packets_draft(border, &out);
    }
    double lags[MOST_PROVINCES];
    uint64_t revisions[MOST_PROVINCES];
    for (size_t i = 0; i < region->count; i++) {
        lags[i] = border->peers[i].lag;
        revisions[i] = region->provinces[i].revision;
    }
    Gpool__BorderStatus status = status_of(border);
    message->sender = (uint32_t)region->own;
    message->run = border->run;
    message->sent = now;
    message->stood = border_stood(border, now);
    message->time = world_time(border->host->world);
    message->running = region->joint && border_is_running(border);
    message->n_lags = message->n_revisions = region->count;
    message->lags = lags;
    message->revisions = revisions;
    message->status = &status;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_DISPATCH;
    reply.dispatch = message;
    call_answer(&(Call){.host = border->host, .route = &border->universe}, &reply);
    border->busy = message->n_passages + message->n_glimpses + message->n_orders +
                   message->n_packets + message->n_summoned;
    border->dispatched = now;
    border->due = now + (border->busy ? BUSY_PERIOD : IDLE_PERIOD);
    scratch_clear(&out.scratch);
}

double border_advance(Host *host, double now) {
    Border *border = host->border;
    if (!border || !border->has_route)
        return INFINITY;
    if (now >= border->due) {
        dispatch(border, now);
        if (border->region->joint && (border->fleet->count == 0 || !border_is_running(border)))
            glimpses_show(border, now); // no step will
    }
    return border->due;
}

void border_after_edit(Host *host, double now) {
    Border *border = host->border;
    if (border && border->region->joint)
        glimpses_show(border, border_stood(border, now));
}

void border_before_step(Host *host, double now) {
    Border *border = host->border;
    if (border && border->region->joint)
        glimpses_show(border, lesser(now, border_stood(border, now) + host->world->step));
}

void border_after_step(Host *host, double now) {
    Border *border = host->border;
    if (!border || !border->region->joint)
        return;
    crossings_review(border, now);
    if (border->busy)
        border_hurry(border);
}

void border_draft_frontiers(const Host *host, Gpool__Snapshot *snapshot) {
    if (!host->border)
        return;
    const Gpool__Region *region = host->border->region->start->region;
    snapshot->n_frontiers = region->provinces[region->own]->n_frontiers;
    snapshot->frontiers = region->provinces[region->own]->frontiers;
}
