#include "web/status_json.h"

#include "net/frontier.h"
#include "net/roles.h"

bool status_is_whole(const Gpool__Status *status) {
    bool whole = status->you;
    for (size_t i = 0; i < status->n_teams; i++)
        whole = whole && status->teams[i]->quota && status->teams[i]->used;
    return whole;
}

const char *world_state_name(const Gpool__WorldStatus *world) {
    static const char *const names[] = {"dormant", "starting", "running", "set aside"};
    return (unsigned)world->state < 4 ? names[world->state] : "unknown";
}

static json_t *json_links(const Gpool__WorldStatus *world) {
    json_t *links = json_array();
    for (size_t i = 0; i < world->n_frontiers; i++) {
        const Gpool__Frontier *frontier = world->frontiers[i];
        json_array_append_new(links, json_pack("{ss ss sf}", "world", frontier->neighbour, "side",
                                               side_name((int)frontier->side), "at", frontier->at));
    }
    return links;
}

static json_t *json_border(const Gpool__BorderStatus *border) {
    if (!border)
        return NULL;
    return json_pack("{sI sI sI sI sI ss}", "vehicles", (json_int_t)border->vehicles, "guests",
                     (json_int_t)border->guests, "departed", (json_int_t)border->departed,
                     "arrived", (json_int_t)border->arrived, "dropped", (json_int_t)border->dropped,
                     "trouble", border->trouble);
}

static json_t *json_world(const Gpool__WorldStatus *world) {
    json_t *shares = json_array(), *agents = json_array();
    for (size_t i = 0; i < world->n_shares; i++)
        json_array_append_new(shares, json_pack("{ss ss}", "team", world->shares[i]->team, "role",
                                                role_name(world->shares[i]->role)));
    for (size_t i = 0; i < world->n_agents; i++)
        json_array_append_new(
            agents, json_pack("{ss ss ss*}", "person", world->agents[i]->person, "robot",
                              world->agents[i]->robot, "manages",
                              world->agents[i]->manages[0] ? world->agents[i]->manages : NULL));
    const Gpool__FleetStatus *fleet = world->fleet;
    json_t *vehicles = fleet ? json_pack("{sI sI sf sb}", "count", (json_int_t)fleet->vehicles,
                                         "diverged", (json_int_t)fleet->diverged, "lost",
                                         fleet->lost, "lockstep", fleet->lockstep)
                             : NULL;
    const Gpool__PacketTotals *totals = world->packets;
    json_t *packets =
        totals ? json_pack("{sI sI sI sI}", "sent", (json_int_t)totals->sent, "received",
                           (json_int_t)totals->received, "lost", (json_int_t)totals->lost,
                           "refused", (json_int_t)totals->refused)
               : NULL;
    return json_pack("{ss ss ss ss sb sf sI ss so so si so? so? ss sI so so?}", "name", world->name,
                     "team", world->team, "state", world_state_name(world), "cause", world->cause,
                     "paused", world->paused, "time", world->time, "revision",
                     (json_int_t)world->revision, "locked_by", world->locked_by, "shares", shares,
                     "agents", agents, "process", (int)world->process, "vehicles", vehicles,
                     "packets", packets, "node", world->node, "epoch", (json_int_t)world->epoch,
                     "links", json_links(world), "border", json_border(world->border));
}

json_t *json_worlds(const Gpool__Status *status) {
    json_t *worlds = json_array();
    for (size_t i = 0; i < status->n_worlds; i++)
        json_array_append_new(worlds, json_world(status->worlds[i]));
    return worlds;
}

static json_t *json_person(const Gpool__Person *person) {
    return json_pack("{ss ss ss ss si}", "name", person->name, "team", person->team, "role",
                     role_name(person->role), "key", person->key, "connections",
                     (int)person->connections);
}

static json_t *json_quota(const Gpool__Quota *quota) {
    return json_pack("{sf sf sf sf sf}", "worlds", quota->worlds, "agents", quota->agents, "disk",
                     quota->disk, "cpu", quota->cpu, "rate", quota->rate);
}

static json_t *json_nodes(const Gpool__Status *status) {
    json_t *nodes = json_array();
    for (size_t i = 0; i < status->n_nodes; i++) {
        const Gpool__NodeStatus *node = status->nodes[i];
        json_array_append_new(nodes, json_pack("{so ss ss sb si si si sf sf sI sI}", "id",
                                               json_sprintf("%s/%s", node->team, node->name),
                                               "name", node->name, "team", node->team, "connected",
                                               node->connected, "worlds", (int)node->worlds,
                                               "capacity", (int)node->capacity, "cores",
                                               (int)node->cores, "cpu", node->cpu, "round_trip",
                                               node->round_trip, "losses", (json_int_t)node->losses,
                                               "dropped", (json_int_t)node->dropped));
    }
    return nodes;
}

json_t *json_status(const Gpool__Status *status) {
    json_t *teams = json_array(), *people = json_array(), *drops = json_object();
    for (size_t i = 0; i < status->n_teams; i++)
        json_array_append_new(teams, json_pack("{ss so so}", "name", status->teams[i]->name,
                                               "quota", json_quota(status->teams[i]->quota), "used",
                                               json_quota(status->teams[i]->used)));
    for (size_t i = 0; i < status->n_people; i++)
        json_array_append_new(people, json_person(status->people[i]));
    for (size_t i = 0; i < status->n_drops; i++)
        json_object_set_new(drops, status->drops[i]->cause,
                            json_integer((json_int_t)status->drops[i]->count));
    return json_pack("{ss ss so so so so so so}", "version", status->version, "page", status->page,
                     "you", json_person(status->you), "worlds", json_worlds(status), "teams", teams,
                     "people", people, "nodes", json_nodes(status), "drops", drops);
}
