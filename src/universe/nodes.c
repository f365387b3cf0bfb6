// A node's sessions: it offers, reports and is given leases, and at last leaves or is lost.
#include "universe/nodes.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/version.h"
#include "host/lease.h"

#include <string.h>

enum { MOST_JOBS = 64 };

// How long after a report a node's worlds have surely ended, though its clock is 1 % slow.
static double lease_span(const Universe *universe) {
    return 1.01 * universe->setup.lease + 2 * LEASE_GRACE;
}

void nodes_open(Universe *universe) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    universe->last_route = (uint64_t)(seconds_of(now) * 1000); // so epochs rise across restarts
    for (size_t i = 0; i < universe->people.count; i++)
        if (universe->people.items[i]->role == ROLE(NODE)) {
            node_of(universe, universe->people.items[i]);
            universe->old_leases_end = universe->now + lease_span(universe);
        }
}

void nodes_close(Universe *universe) {
    while (universe->nodes.count > 0) {
        Node *node = universe->nodes.items[--universe->nodes.count];
        for (size_t i = 0; i < node->tenancies.count; i++)
            free(node->tenancies.items[i]);
        free(node->tenancies.items);
        assembly_clear(&node->replies);
        assembly_clear(&node->pictures);
        free(node);
    }
    free(universe->nodes.items);
}

Node *node_of(Universe *universe, Person *person) {
    for (size_t i = 0; i < universe->nodes.count; i++)
        if (universe->nodes.items[i]->person == person)
            return universe->nodes.items[i];
    return LIST_ADD(universe->nodes, memory_copy(&(Node){.person = person}, sizeof(Node)));
}

bool node_serves(const Person *node, const Team *team) {
    return node->team == team || strcmp(node->team->name, "admin") == 0;
}

static void note(Universe *universe, const Node *node, const char *action, const char *why) {
    notify(&universe->notifier, "the node %s %s", node->person->who, why);
    audit(universe, "server", action, node->person->who, why);
}

// Its worlds' processes have ended by `over`, and they wait until then to start elsewhere.
static void end_session(Universe *universe, Node *node, double over) {
    node->client = node->session = 0;
    for (size_t i = 0; i < node->tenancies.count; i++) {
        Tenancy *tenancy = node->tenancies.items[i];
        tenancy->expires = lesser(tenancy->expires, over);
        if (tenancy->world)
            world_move(universe, tenancy->world, false);
    }
}

static void lose(Universe *universe, Node *node, const char *why) {
    node->losses++;
    note(universe, node, "node lost", why);
    gate_hang_up(universe->gate, node->client);
    end_session(universe, node, node->heard + lease_span(universe));
}

void node_client_departed(Universe *universe, const Client *client) {
    for (size_t i = 0; i < universe->nodes.count; i++)
        if (universe->nodes.items[i]->client == client->id)
            lose(universe, universe->nodes.items[i], "is lost: its connection ended");
}

void keep_nodes(Universe *universe) {
    bool all_have_offered = true;
    for (size_t i = 0; i < universe->nodes.count; i++) {
        Node *node = universe->nodes.items[i];
        all_have_offered &= node->reports > 0;
        if (node->client && universe->now > node->heard + lease_span(universe))
            lose(universe, node, "is lost: it let its lease run out");
        for (size_t j = node->tenancies.count; j-- > 0;) {
            Tenancy *tenancy = node->tenancies.items[j];
            if (universe->now < tenancy->expires)
                continue;
            LIST_REMOVE(node->tenancies, tenancy);
            free(tenancy);
        }
    }
    if (all_have_offered)
        universe->old_leases_end = 0;
}

static bool accept_offer(const Errand *errand, Node *node, const Gpool__NodeReport *offer) {
    if (strcmp(offer->version, GHOSTPOOL_VERSION) != 0) {
        errand_refuse(errand, CAUSE(VERSION),
                      "the server runs Ghostpool " GHOSTPOOL_VERSION ", and a node must too");
        return false;
    }
    if (node->client) {
        errand_refuse(errand, CAUSE(BUSY),
                      "a node with this identity is connected; each needs one of its own");
        return false;
    }
    node->client = errand->client->id;
    node->session = ++errand->universe->last_route;
    note(errand->universe, node, "node joined", "has joined");
    return true;
}

static void take_report(const Errand *errand, Node *node, const Gpool__NodeReport *report) {
    Universe *universe = errand->universe;
    bool current = node->client == errand->client->id;
    if (report->session && (!current || report->session != node->session)) {
        Gpool__Lease over = GPOOL__LEASE__INIT;
        Gpool__ToNode message = GPOOL__TO_NODE__INIT;
        message.body_case = GPOOL__TO_NODE__BODY_LEASE;
        message.lease = &over;
        node_send(universe, errand->client->id, &message);
        return;
    }
    if (!current && (report->leaving || !accept_offer(errand, node, report)))
        return;
    if (report->leaving) {
        note(universe, node, "node left", "has left");
        end_session(universe, node, universe->now);
        return;
    }
    node->heard = universe->now;
    node->reports++;
    node->capacity = report->capacity;
    node->cores = report->cores;
    node->dropped = report->dropped;
    node->round_trip = report->round_trip >= 0 ? lesser(report->round_trip, 1e3) : 0;
    tenancies_take_report(universe, node, report);
    tenancies_renew(universe, node, report->sent);
}

// Whatever comes from a run that has been given up goes no further, so it can change nothing.
static HostedWorld *world_in_epoch(Universe *universe, const Node *node, uint64_t epoch) {
    const Tenancy *tenancy = tenancy_find(node, epoch);
    HostedWorld *world = tenancy ? tenancy->world : NULL;
    universe->drops[DROP_OLD_EPOCH] += !world;
    return world;
}

static void take_reply(const Errand *errand, Node *node, const Gpool__Carried *carried) {
    Universe *universe = errand->universe;
    HostedWorld *world = world_in_epoch(universe, node, carried->epoch);
    Badge badge;
    if (!world || carried->badge.len != sizeof badge)
        return;
    memcpy(&badge, carried->badge.data, sizeof badge);
    const uint8_t *bytes = assembly_add(
        errand->client->id == node->client ? &node->replies : &node->pictures, carried->piece);
    if (bytes)
        relay_from_world(universe, world, badge, bytes, carried->piece->size);
}

static void answer_asset(const Errand *errand, const Node *node, const Gpool__AssetWanted *wanted) {
    const HostedWorld *world = world_in_epoch(errand->universe, node, wanted->epoch);
    if (world && wanted->part && hash_is_valid(wanted->part->hash))
        answer_team_asset(errand, world->team, wanted->part);
    else
        errand_refuse(errand, CAUSE(NOT_FOUND), "that world is no longer this node's");
}

static void answer(const Errand *errand, Node *node, const Gpool__FromNode *message) {
    Gpool__FromNode__BodyCase body = message->body_case;
    HostedWorld *world = NULL;
    if (body == GPOOL__FROM_NODE__BODY_REPLY)
        take_reply(errand, node, message->reply);
    else if (body == GPOOL__FROM_NODE__BODY_REPORT)
        take_report(errand, node, message->report);
    else if (body == GPOOL__FROM_NODE__BODY_OUTPUT)
        world = world_in_epoch(errand->universe, node, message->output->epoch);
    else if (worker_backlog(errand->universe->asset_worker) >
             MOST_JOBS * errand->universe->teams.count)
        errand_refuse(errand, CAUSE(QUOTA), "too many requests are waiting for the disk");
    else if (body == GPOOL__FROM_NODE__BODY_ASSET)
        answer_asset(errand, node, message->asset);
    else if (body == GPOOL__FROM_NODE__BODY_RECORDING)
        answer_recording_part(errand, message->recording);
    if (world)
        world_take_line(errand->universe, world, message->output->line);
}

void take_from_node(Universe *universe, Client *client, zmq_msg_t *message) {
    Unpacker unpacker; // the universe's own is for the reply inside
    unpacker.spilled = NULL;
    PlainReply room;
    const Gpool__Request *request =
        unpack_request(&unpacker, zmq_msg_data(message), zmq_msg_size(message), &room);
    Errand errand = {universe, client, request, NULL, message};
    if (!request)
        reply_send(universe, client->id, room.reply.id, &room.reply);
    else if (request->body_case == GPOOL__REQUEST__BODY_NODE)
        answer(&errand, node_of(universe, client->person), request->node);
    else if (request->body_case == GPOOL__REQUEST__BODY_HEARTBEAT && !request->world[0])
        errand_answer(&errand, reply_done(&room, ""));
    else
        errand_refuse(&errand, CAUSE(FORBIDDEN),
                      "this identity is a node's, and is good only for `ghostpool node`");
    unpacker_clear(&unpacker);
}

void answer_false_node(const Errand *errand) {
    errand_refuse(errand, CAUSE(FORBIDDEN),
                  "this identity is a person's; an admin makes one for a node with `ghostpool "
                  "invite --role node`");
}

// A manager decides what robots see, so guests bring none.
void answer_manager(const Errand *errand) {
    const Client *client = errand->client;
    if (client->person->team != errand->world->team && client->person->role != ROLE(ADMIN)) {
        errand_refuse(errand, CAUSE(FORBIDDEN), "only the team '%s' may run its world's managers",
                      errand->world->team->name);
        return;
    }
    relay_request(errand);
}
