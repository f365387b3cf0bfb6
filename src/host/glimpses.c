// Shows other worlds the robots that they may see or hear, and shows theirs here.
#include "base/memory.h"
#include "host/border_state.h"
#include "world/robots.h"

#include <string.h>

static const double LONGEST_RECKONING = 0.5; // seconds that a robot is taken to hold its velocity
enum { GLIMPSE_BYTES = 24 << 10, PLAIN_GLIMPSE_SIZE = 100 };

typedef struct {
    Pose pose;
    Vec3 velocity; // in the body's frame
} Movement;
enum { MOVEMENT_NUMBERS = sizeof(Movement) / sizeof(double) };

void glimpse_keep(Border *border, size_t vehicle, bool moves, double stood, double now) {
    const VehicleState *state = &border->fleet->states[vehicle];
    Berth *berth = &border->berths[vehicle];
    berth->position = state->pose.position;
    berth->velocity = moves ? quat_rotate(state->pose.attitude, state->velocity) : (Vec3){0, 0, 0};
    berth->stood = stood;
    berth->glimpsed = now;
}

static void show_mover(const Border *border, const FarMover *mover, double when) {
    World *world = border->host->world;
    const Peer *peer = &border->peers[mover->province];
    double since = peer->running ? lesser(when - peer->stood, LONGEST_RECKONING) : 0;
    Body body = mover->body;
    body.pose = obstacle_pose_at(mover->obstacle, greater(peer->time + since, 0));
    world_place_body(world, body);
}

void glimpses_show(Border *border, double when) {
    Fleet *fleet = border->fleet;
    for (size_t i = 0; i < fleet->count; i++) {
        const Berth *berth = &border->berths[i];
        Away *away = &fleet->vehicles[i].away;
        if (*away == AWAY_NOT || *away == AWAY_UNKNOWN)
            continue;
        if (when > berth->glimpsed + BORDER_SILENCE)
            *away = AWAY_UNKNOWN;
        double since = clamp(when - berth->stood, -LONGEST_RECKONING, LONGEST_RECKONING);
        fleet->states[i].pose.position = vec_along(berth->position, berth->velocity, since);
        fleet_show(fleet, i, fleet_own_crowd(fleet));
    }
    for (size_t i = 0; i < border->region->mover_count; i++)
        show_mover(border, &border->region->movers[i], when);
}

// Until it has obeyed all of this world's orders, what they changed here stands.
static void take_state(Border *border, size_t vehicle, ProtobufCBinaryData state) {
    Vehicle *own = &border->fleet->vehicles[vehicle];
    Berth *berth = &border->berths[vehicle];
    Vehicle before = *own;
    Command command = berth->command;
    crossing_unpack(border, vehicle, state, true);
    if (berth->unanswered == 0)
        return;
    own->driver = before.driver;
    own->motion = before.motion;
    berth->command = command;
}

static void take_glimpse(Border *border, const Peer *peer, const Gpool__Glimpse *glimpse,
                         double now) {
    size_t vehicle = 0;
    Movement movement;
    if (!border_find(border, glimpse->key, &vehicle) || glimpse->n_motion != MOVEMENT_NUMBERS)
        return;
    memcpy(&movement, glimpse->motion, sizeof movement);
    Vehicle *own = &border->fleet->vehicles[vehicle];
    const Berth *berth = &border->berths[vehicle];
    if (!own->away || berth->afresh || glimpse->turn < berth->turn ||
        (berth->parcel.data && berth->bound_for == border->region->own) ||
        !pose_is_sane(movement.pose) || !(vec_length(movement.velocity) < WORLD_REACH))
        return;
    if (glimpse->orders_run == border->run)
        orders_forget(border, vehicle, glimpse->obeyed);
    if (glimpse->state.len > 0 && !berth->is_real)
        take_state(border, vehicle, glimpse->state);
    own->away = glimpse->bodiless ? AWAY_BODILESS : AWAY_SEEN;
    own->silent_devices = glimpse->silent;
    border->fleet->states[vehicle].pose = movement.pose;
    border->fleet->states[vehicle].velocity = movement.velocity;
    glimpse_keep(border, vehicle, peer->running || berth->is_real, peer->stood, now);
}

void glimpses_take(Border *border, const Gpool__Dispatch *dispatch, double now) {
    for (size_t i = 0; i < dispatch->n_glimpses; i++)
        take_glimpse(border, &border->peers[dispatch->sender], dispatch->glimpses[i], now);
    for (size_t i = 0, vehicle = 0; i < dispatch->n_watched; i++)
        if (border_find(border, dispatch->watched[i], &vehicle))
            border->berths[vehicle].shown_until = now + BORDER_SILENCE;
}

static Gpool__Glimpse *add_glimpse(Outgoing *out, uint32_t key, Movement movement) {
    struct {
        Gpool__Glimpse message;
        double numbers[MOVEMENT_NUMBERS];
    } *draft = scratch_new(&out->scratch, 1, sizeof *draft);
    gpool__glimpse__init(&draft->message);
    draft->message.key = key;
    draft->message.n_motion = MOVEMENT_NUMBERS;
    draft->message.motion = memcpy(draft->numbers, &movement, sizeof movement);
    return out->message.glimpses[out->message.n_glimpses++] = &draft->message;
}

static void draft_real_robot(const Border *border, Outgoing *out, const Ghost *ghost) {
    const Scene *scene = border->region->scene;
    uint32_t address = (uint32_t)(ghost->devices - scene->devices);
    Pose pose = ghost->placed ? ghost->pose : scene->robots[address].start;
    Movement movement = {pose, quat_rotate(quat_inverse(pose.attitude), ghost->velocity)};
    add_glimpse(out, region_key(border->region, address), movement)->bodiless = !ghost->placed;
}

static bool is_of_interest(const Border *border, size_t vehicle) {
    const Region *region = border->region;
    const Squad *squad = border->fleet->vehicles[vehicle].squad;
    for (int side = 0; side < SIDES; side++)
        if (territory_excess(&region->provinces[region->own].territory, side,
                             border->fleet->states[vehicle].pose.position) >
            -border->sight - squad->model->hull.reach)
            return true;
    return key_home(border->berths[vehicle].key) != region->own ||
           devices_find(squad->group->devices, &MODEM_DEVICE, "");
}

static size_t draft_vehicle(Border *border, Outgoing *out, size_t vehicle) {
    Berth *berth = &border->berths[vehicle];
    const Vehicle *own = &border->fleet->vehicles[vehicle];
    const VehicleState *state = &border->fleet->states[vehicle];
    if (own->away)
        return 0;
    if (own->drone.leader >= 0)
        border->berths[own->drone.leader].followed_until = out->now + BORDER_SILENCE;
    bool whole = out->now < berth->shown_until || berth->owes_answer ||
                 (own->driver && berth->command.run != border->run);
    if (!whole && !is_of_interest(border, vehicle))
        return 0;
    Gpool__Glimpse *glimpse =
        add_glimpse(out, berth->key, (Movement){state->pose, state->velocity});
    glimpse->turn = berth->turn;
    glimpse->silent = own->silent_devices;
    glimpse->orders_run = berth->command.run;
    glimpse->obeyed = berth->command.obeyed;
    if (whole)
        glimpse->state = crossing_draft_state(border, out, vehicle, true);
    berth->owes_answer = false;
    return PLAIN_GLIMPSE_SIZE + glimpse->state.len;
}

void glimpses_draft(Border *border, Outgoing *out) {
    const World *world = border->host->world;
    out->message.glimpses = scratch_new(
        &out->scratch, world->ghost_count + GLIMPSE_BYTES / PLAIN_GLIMPSE_SIZE + 1, sizeof(void *));
    for (size_t i = 0; i < world->ghost_count; i++)
        draft_real_robot(border, out, world->ghosts[i]);
    size_t count = border->fleet->count, first = border->next_glimpse;
    for (size_t i = 0, bytes = 0; i < count && bytes < GLIMPSE_BYTES; i++) {
        bytes += draft_vehicle(border, out, (first + i) % count);
        border->next_glimpse = (first + i + 1) % count;
    }
}
