// Hands vehicles over. A world stops moving one before it offers it, and starts only when the
// universe says that it holds it, so no two ever move the same one.
#include "base/memory.h"
#include "host/border_state.h"
#include "host/pacing.h"
#include "host/rider.h"
#include "managers/manager.h"

#include <stdio.h>
#include <string.h>

// Metres past a border, so that a vehicle that keeps station on one is not handed to and fro.
static const double MARGIN = 0.1;
// Seconds.
static const double CHECKPOINT_PERIOD = 0.25, SUMMONS_LASTS = 0.25;
enum { PASSAGE_BYTES = 16 << 10, MOST_KEYS = 1024 };

static void carry_leader(const Border *border, Baggage *baggage, int32_t *leader) {
    int32_t real = (int32_t)border->region->scene->robot_count;
    uint32_t address = (uint32_t)(*leader >= 0 ? real + *leader : NO_LEADER - 1 - *leader);
    uint32_t key = *leader == NO_LEADER ? EVERYONE : region_key(border->region, address);
    CARRY(baggage, key);
    *leader = !region_address(border->region, key, &address) ? NO_LEADER
              : (int32_t)address < real                      ? NO_LEADER - 1 - (int32_t)address
                                                             : (int32_t)address - real;
}

static void carry(Border *border, size_t vehicle, Baggage *baggage) {
    const World *world = border->host->world;
    baggage_carry_vehicle(baggage, world, vehicle);
    carry_leader(border, baggage, &border->fleet->vehicles[vehicle].drone.leader);
    CARRY(baggage, border->berths[vehicle].command);
    for (size_t i = 0; i < world->state_count; i++) {
        const Manager *manager = world->states[i].manager;
        if (!manager->carry)
            continue;
        // A manager that has nothing to do in one world may have in another.
        Baggage part = {baggage->packing, baggage->brief, .bytes = NULL};
        if (part.packing && world->states[i].state)
            manager->carry(world, world->states[i].state, vehicle, &part);
        CARRY(baggage, part.size);
        baggage->spoilt |= !part.packing && part.size > baggage->size;
        if (!part.packing && !baggage->spoilt)
            part.bytes = memory_new(part.size, 1);
        if (!baggage->spoilt)
            baggage_carry(baggage, part.bytes, part.size);
        if (!part.packing && !baggage->spoilt && world->states[i].state)
            manager->carry(world, world->states[i].state, vehicle, &part);
        free(part.bytes);
    }
}

ProtobufCBinaryData crossing_pack(Border *border, size_t vehicle, bool brief) {
    Baggage baggage = {.packing = true, .brief = brief};
    carry(border, vehicle, &baggage);
    return (ProtobufCBinaryData){baggage.size, baggage.bytes};
}

ProtobufCBinaryData crossing_draft_state(Border *border, Outgoing *out, size_t vehicle,
                                         bool brief) {
    ProtobufCBinaryData packed = crossing_pack(border, vehicle, brief);
    uint8_t *kept = memcpy(scratch_new(&out->scratch, packed.len, 1), packed.data, packed.len);
    free(packed.data);
    return (ProtobufCBinaryData){packed.len, kept};
}

bool crossing_unpack(Border *border, size_t vehicle, ProtobufCBinaryData state, bool brief) {
    Baggage baggage = {.brief = brief, .bytes = state.data, .size = state.len};
    carry(border, vehicle, &baggage);
    return !baggage.spoilt;
}

static void drop_parcel(Berth *berth) {
    free(berth->parcel.data);
    berth->parcel = (ProtobufCBinaryData){0};
}

void crossings_begin(Border *border) {
    const Region *region = border->region;
    Fleet *fleet = border->fleet;
    fleet->linked = true;
    for (size_t i = 0; i < fleet->count; i++) {
        uint32_t key = region_key(region, (uint32_t)(region->scene->robot_count + i));
        border->berths[i] =
            (Berth){key,
                    key_member(key) >= region->provinces[key_home(key)].scene->vehicle_count,
                    .watched_until = -INFINITY,
                    .summoned_until = -INFINITY,
                    .shown_until = -INFINITY,
                    .wanted_until = -INFINITY,
                    .followed_until = -INFINITY};
        fleet->vehicles[i].away = key_home(key) == region->own ? AWAY_NOT : AWAY_UNKNOWN;
    }
    const Gpool__Region *told = region->start->region;
    for (size_t i = 0, vehicle = 0; i < told->n_passages; i++) {
        if (border_find(border, told->passages[i]->key, &vehicle)) {
            border->berths[vehicle].turn = told->passages[i]->turn;
            fleet->vehicles[vehicle].away = AWAY_UNKNOWN;
        }
    }
    for (size_t i = 0; i < fleet->count; i++)
        fleet_show(fleet, i, fleet_own_crowd(fleet));
}

static void depart(Border *border, size_t vehicle, uint32_t to, double now) {
    Berth *berth = &border->berths[vehicle];
    Vehicle *own = &border->fleet->vehicles[vehicle];
    berth->parcel = crossing_pack(border, vehicle, false);
    berth->bound_for = to;
    berth->turn++;
    berth->wanted_until = -INFINITY;
    own->away = AWAY_SEEN;
    memset(own->touched, 0, sizeof own->touched);
    glimpse_keep(border, vehicle, border_is_running(border), border_stood(border, now), now);
    border->departed++;
    border->due = now;
    char detail[NAME_SIZE];
    snprintf(detail, sizeof detail, "for %s", border->region->provinces[to].name);
    host_note_event(border->host, "departed", own->name, detail);
}

static void land(Border *border, size_t vehicle, ProtobufCBinaryData state) {
    World *world = border->host->world;
    Berth *berth = &border->berths[vehicle];
    Vehicle *own = &border->fleet->vehicles[vehicle];
    if (berth->afresh) {
        own->ahead = -(int64_t)(world->tick - border->fleet->epoch);
        orders_forget(border, vehicle, UINT64_MAX); // they have been obeyed here
    } else if (!crossing_unpack(border, vehicle, state, false)) {
        vehicle_give_back(world, vehicle);
        error_set(&border->region->trouble, ERROR_LINK,
                  "'%s' came without its state, and is stopped; run one build on every node",
                  own->name);
    }
    own->away = AWAY_NOT;
    berth->afresh = false;
    berth->checkpoint_due = -INFINITY;
    orders_catch_up(border, vehicle);
    fleet_show(border->fleet, vehicle, fleet_own_crowd(border->fleet));
    border_hurry(border);
}

void crossing_take_passage(Border *border, const Gpool__Passage *passage, double now) {
    size_t vehicle = 0;
    if (!border_find(border, passage->key, &vehicle))
        return;
    Berth *berth = &border->berths[vehicle];
    const Region *region = border->region;
    bool here = !border->fleet->vehicles[vehicle].away ||
                (berth->parcel.data && berth->bound_for == region->own);
    if (here && passage->holder == region->own)
        berth->checkpoint_due = lesser(berth->checkpoint_due, now); // the universe has missed it
    if (here || passage->turn < berth->turn || berth->is_real)
        return;
    drop_parcel(berth);
    berth->turn = passage->turn;
    if (passage->holder != region->own)
        return;
    land(border, vehicle, passage->state);
    border->arrived++;
    char detail[NAME_SIZE];
    snprintf(detail, sizeof detail, "in %s", region->provinces[region->own].name);
    host_note_event(border->host, "arrived", border->fleet->vehicles[vehicle].name, detail);
}

void crossings_take_summons(Border *border, const Gpool__Dispatch *dispatch, double now) {
    for (size_t i = 0, vehicle = 0; i < dispatch->n_summoned; i++) {
        if (!border_find(border, dispatch->summoned[i], &vehicle) ||
            border->fleet->vehicles[vehicle].away)
            continue;
        border->berths[vehicle].wanted_until = now + SUMMONS_LASTS;
        border->berths[vehicle].wanted_by = dispatch->sender;
        border_hurry(border);
    }
}

static void summon(Berth *berth, double now) {
    berth->summoned_since = now < berth->summoned_until ? berth->summoned_since : now;
    berth->summoned_until = now + SUMMONS_LASTS;
}

// Another world's clock would not wait for a controller in lockstep, nor answer a rider in time.
static void summon_the_needed(Border *border, double now) {
    const Host *host = border->host;
    bool ready = false, held = drivers_hold_clock(host, &ready);
    for (size_t i = 0; i < border->fleet->count; i++) {
        Berth *berth = &border->berths[i];
        bool driven = border->fleet->vehicles[i].driver && berth->command.run == border->run;
        if (!berth->is_real && (berth->afresh || (held && (driven || now < berth->watched_until))))
            summon(berth, now);
    }
    for (size_t i = 0, vehicle = 0; i < host->agent_count; i++)
        if (host->agents[i]->ghost &&
            fleet_find_id(border->fleet, host->agents[i]->ghost->id, &vehicle))
            summon(&border->berths[vehicle], now);
}

static int destination_of(const Border *border, size_t vehicle, double now) {
    const Region *region = border->region;
    const Berth *berth = &border->berths[vehicle];
    if (now < berth->summoned_until)
        return NO_PROVINCE;
    if (now < berth->wanted_until)
        return (int)berth->wanted_by;
    if (border->fleet->vehicles[vehicle].penned && region->scene->pool.shape != POOL_NONE)
        return NO_PROVINCE;
    Vec3 at = border->fleet->states[vehicle].pose.position;
    for (int side = 0; side < SIDES; side++) {
        int other = region->neighbours[side];
        if (other != NO_PROVINCE &&
            territory_excess(&region->provinces[region->own].territory, side, at) > MARGIN &&
            peer_is_alive(&border->peers[other], now) && border->peers[other].running)
            return other;
    }
    return NO_PROVINCE;
}

void crossings_review(Border *border, double now) {
    summon_the_needed(border, now);
    for (size_t i = 0; i < border->fleet->count; i++) {
        Berth *berth = &border->berths[i];
        if (berth->parcel.data && berth->bound_for == border->region->own) {
            land(border, i, berth->parcel);
            drop_parcel(berth);
        }
        int to = border->fleet->vehicles[i].away ? NO_PROVINCE : destination_of(border, i, now);
        if (to != NO_PROVINCE)
            depart(border, i, (uint32_t)to, now);
    }
}

void border_before_rewind(Host *host, double now) {
    Border *border = host->border;
    for (size_t i = 0; border && border->region->joint && i < border->fleet->count; i++) {
        Berth *berth = &border->berths[i];
        Vehicle *vehicle = &border->fleet->vehicles[i];
        if (key_home(berth->key) == border->region->own) {
            berth->afresh = vehicle->away;
            orders_forget(border, i, UINT64_MAX);
        } else if (!vehicle->away) {
            berth->parcel = crossing_pack(border, i, false);
            berth->bound_for = (uint32_t)border->region->own;
            vehicle->away = AWAY_UNKNOWN;
        }
        border->due = now;
    }
}

bool border_awaits_vehicle(const Host *host, double now) {
    Border *border = host->border;
    if (!border || !border->region->joint)
        return false;
    summon_the_needed(border, now);
    for (size_t i = 0; i < border->fleet->count; i++) {
        const Berth *berth = &border->berths[i];
        if (border->fleet->vehicles[i].away && now < berth->summoned_until &&
            now < berth->summoned_since + BORDER_SILENCE)
            return true;
    }
    return false;
}

static size_t draft_passage(Border *border, Outgoing *out, size_t vehicle) {
    Berth *berth = &border->berths[vehicle];
    bool here = !border->fleet->vehicles[vehicle].away;
    if (here ? berth->turn == 0 || out->now < berth->checkpoint_due : !berth->parcel.data)
        return 0;
    Gpool__Passage *passage = scratch_new(&out->scratch, 1, sizeof *passage);
    gpool__passage__init(passage);
    passage->key = berth->key;
    passage->turn = berth->turn;
    passage->holder = here ? (uint32_t)border->region->own : berth->bound_for;
    passage->state = here ? crossing_draft_state(border, out, vehicle, false) : berth->parcel;
    berth->checkpoint_due = out->now + CHECKPOINT_PERIOD;
    out->message.passages[out->message.n_passages++] = passage;
    return passage->state.len;
}

void crossings_draft(Border *border, Outgoing *out) {
    Gpool__Dispatch *message = &out->message;
    size_t count = border->fleet->count, bytes = 0, first = border->next_passage;
    message->passages = scratch_new(&out->scratch, MOST_KEYS, sizeof(void *));
    message->summoned = scratch_new(&out->scratch, MOST_KEYS, sizeof(uint32_t));
    message->watched = scratch_new(&out->scratch, MOST_KEYS, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        size_t vehicle = (first + i) % count;
        const Berth *berth = &border->berths[vehicle];
        if (bytes < PASSAGE_BYTES) {
            bytes += draft_passage(border, out, vehicle);
            border->next_passage = vehicle + 1;
        }
        if (!border->fleet->vehicles[vehicle].away)
            continue;
        if (out->now < berth->summoned_until && message->n_summoned < MOST_KEYS)
            message->summoned[message->n_summoned++] = berth->key;
        if (out->now < greater(berth->watched_until, berth->followed_until) &&
            message->n_watched < MOST_KEYS)
            message->watched[message->n_watched++] = berth->key;
    }
}
