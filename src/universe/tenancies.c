// The runs of worlds on nodes.
#include "universe/nodes.h"

bool node_send(Universe *universe, uint64_t client, Gpool__ToNode *message) {
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_NODE;
    reply.node = message;
    return gate_send_message(universe->gate, client, &reply.base);
}

bool world_is_fenced(const Universe *universe, const HostedWorld *world) {
    for (size_t i = 0; i < universe->nodes.count; i++) {
        const Node *node = universe->nodes.items[i];
        for (size_t j = 0; j < node->tenancies.count; j++)
            if (node->tenancies.items[j]->world_id == world->id)
                return true;
    }
    return !world->on_trial && universe->now < universe->old_leases_end;
}

// A team's own node comes before those that all teams share.
static Node *choose_node(const Universe *universe, const Team *team) {
    const double overdue = universe->setup.lease / 2;
    Node *chosen = NULL;
    double best = INFINITY;
    for (size_t i = 0; i < universe->nodes.count; i++) {
        Node *node = universe->nodes.items[i];
        if (!node->client || universe->now > node->heard + overdue ||
            node->tenancies.count >= node->capacity || !node_serves(node->person, team))
            continue;
        double fullness =
            (double)node->tenancies.count / node->capacity + (node->person->team != team);
        if (fullness < best) {
            best = fullness;
            chosen = node;
        }
    }
    return chosen;
}

Tenancy *tenancy_begin(Universe *universe, HostedWorld *world, Gpool__WorldStart *start) {
    Node *node = choose_node(universe, world->team);
    Gpool__RunStart order = GPOOL__RUN_START__INIT;
    order.epoch = run_epoch(world->run);
    order.team = (uint64_t)world->team->id;
    order.start = start;
    order.record = universe->setup.record;
    order.disk = world->team->quota.disk;
    Gpool__ToNode message = GPOOL__TO_NODE__INIT;
    message.body_case = GPOOL__TO_NODE__BODY_START;
    message.start = &order;
    if (!node || gpool__run_start__get_packed_size(&order) > LARGEST_BACKLOG ||
        !node_send(universe, node->client, &message))
        return NULL;
    Tenancy tenancy = {node, order.epoch, world->id, world, .expires = INFINITY};
    return LIST_ADD(node->tenancies, memory_copy(&tenancy, sizeof tenancy));
}

bool tenancy_send(Universe *universe, const Tenancy *tenancy, const Badge *badge, const void *bytes,
                  size_t size) {
    Gpool__Piece whole = piece_at(bytes, size, 0);
    whole.data.len = size; // a node takes frames of any size
    Gpool__Carried carried = GPOOL__CARRIED__INIT;
    carried.epoch = tenancy->epoch;
    carried.badge = (ProtobufCBinaryData){sizeof *badge, (uint8_t *)badge};
    carried.piece = &whole;
    Gpool__ToNode message = GPOOL__TO_NODE__INIT;
    message.body_case = GPOOL__TO_NODE__BODY_REQUEST;
    message.request = &carried;
    return node_send(universe, tenancy->node->client, &message);
}

static int compare_epoch(const void *epoch, const void *item) {
    uint64_t wanted = *(const uint64_t *)epoch, found = (*(Tenancy *const *)item)->epoch;
    return (wanted > found) - (wanted < found);
}

Tenancy *tenancy_find(const Node *node, uint64_t epoch) {
    Tenancy **found = node->tenancies.count == 0
                          ? NULL
                          : bsearch(&epoch, node->tenancies.items, node->tenancies.count,
                                    sizeof(void *), compare_epoch);
    return found ? *found : NULL;
}

// `run` is NULL if the node no longer tells of it.
static void conclude(Universe *universe, Node *node, Tenancy *tenancy,
                     const Gpool__RunReport *run) {
    HostedWorld *world = tenancy->world;
    LIST_REMOVE(node->tenancies, tenancy);
    free(tenancy);
    if (!world)
        return;
    world->run->tenancy = NULL;
    if (run && !run->declined[0]) {
        world->run->process.status = run->status;
        world_ended(universe, world);
        return;
    }
    notify(&universe->notifier, "the node %s cannot run %s (%s); starting it here",
           node->person->who, world->full_name, run ? run->declined : "it gives no cause");
    world_move(universe, world, true);
}

void tenancies_take_report(Universe *universe, Node *node, const Gpool__NodeReport *report) {
    for (size_t i = 0; i < report->n_runs; i++) {
        const Gpool__RunReport *run = report->runs[i];
        Tenancy *tenancy = tenancy_find(node, run->epoch);
        if (!tenancy)
            continue;
        tenancy->reported = node->reports;
        tenancy->process = run->process;
        if (run->cpu_seconds > tenancy->cpu_seconds && run->cpu_seconds < 1e12)
            tenancy->cpu_seconds = run->cpu_seconds;
        if (run->ended)
            conclude(universe, node, tenancy, run);
    }
    for (size_t i = node->tenancies.count; i-- > 0;) {
        Tenancy *tenancy = node->tenancies.items[i];
        if (tenancy->reported != node->reports && tenancy->epoch <= report->newest_epoch &&
            isinf(tenancy->expires))
            conclude(universe, node, tenancy, NULL);
    }
}

void tenancies_renew(Universe *universe, const Node *node, double sent) {
    Gpool__Lease lease = GPOOL__LEASE__INIT;
    lease.session = node->session;
    lease.sent = sent;
    lease.seconds = universe->setup.lease;
    lease.runs = memory_new(node->tenancies.count, sizeof(void *));
    Gpool__RunTerms *terms = memory_new(node->tenancies.count, sizeof *terms);
    for (size_t i = 0; i < node->tenancies.count; i++) {
        const HostedWorld *world = node->tenancies.items[i]->world;
        if (!world)
            continue;
        gpool__run_terms__init(&terms[i]);
        terms[i].epoch = run_epoch(world->run);
        terms[i].throttled = world->run->throttled;
        terms[i].kill = world->run->killed_for != NULL;
        terms[i].largest_file = recording_room(world->team);
        lease.runs[lease.n_runs++] = &terms[i];
    }
    Gpool__ToNode message = GPOOL__TO_NODE__INIT;
    message.body_case = GPOOL__TO_NODE__BODY_LEASE;
    message.lease = &lease;
    node_send(universe, node->client, &message);
    free(terms);
    free(lease.runs);
}
