// What one person may know of the universe.
#include "base/version.h"
#include "universe/links.h"
#include "universe/nodes.h"
#include "world/world.h"

static const char *const DROP_NAMES[DROP_CAUSES] = {
    "malformed request",          "over the request rate", "flooder cut off",
    "silent client cut off",      "world too busy",        "from a world's old epoch",
    "over the team's connections"};

// Everything that the message points to, to be freed together.
typedef LIST(void) Scraps;

static void *scrap(Scraps *scraps, size_t count, size_t size) {
    return LIST_ADD(*scraps, memory_new(count, size));
}

static void *new_message(Scraps *scraps, const ProtobufCMessageDescriptor *type) {
    void *message = scrap(scraps, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

static Gpool__Person *describe_person(Scraps *scraps, const Universe *universe, Person *person) {
    Gpool__Person *message = new_message(scraps, &gpool__person__descriptor);
    message->name = person->name;
    message->team = person->team->name;
    message->role = person->role;
    message->key = person->key;
    for (size_t i = 0; i < universe->clients.count; i++)
        message->connections += universe->clients.items[i]->person == person;
    return message;
}

static Gpool__Quota *describe_quota(Scraps *scraps, Quota quota) {
    Gpool__Quota *message = new_message(scraps, &gpool__quota__descriptor);
    *message = (Gpool__Quota){message->base, quota.worlds, quota.agents,
                              quota.disk,    quota.cpu,    quota.rate};
    return message;
}

static Gpool__Team *describe_team(Scraps *scraps, const Universe *universe, Team *team) {
    Quota used = team->used;
    used.agents = (double)team_agents(universe, team);
    for (size_t i = 0; i < universe->worlds.count; i++)
        used.worlds += universe->worlds.items[i]->team == team;
    Gpool__Team *message = new_message(scraps, &gpool__team__descriptor);
    message->name = team->name;
    message->quota = describe_quota(scraps, team->quota);
    message->used = describe_quota(scraps, used);
    return message;
}

static Gpool__WorldStatus *describe_world(Scraps *scraps, const Errand *errand, HostedWorld *world,
                                          const Person *asker) {
    const Universe *universe = errand->universe;
    Gpool__WorldStatus *message = new_message(scraps, &gpool__world_status__descriptor);
    bool admin = asker->role == ROLE(ADMIN);
    message->name = world->name;
    message->team = world->team->name;
    message->state = world->set_aside    ? GPOOL__WORLD_STATUS__STATE__SET_ASIDE
                     : !world->run       ? GPOOL__WORLD_STATUS__STATE__DORMANT
                     : world->run->ready ? GPOOL__WORLD_STATUS__STATE__RUNNING
                                         : GPOOL__WORLD_STATUS__STATE__STARTING;
    message->cause = world->cause;
    message->paused = world->paused;
    message->fleet = world->run && world->fleet.vehicles > 0 ? &world->fleet : NULL;
    message->packets = world->run && world->packets.sent > 0 ? &world->packets : NULL;
    message->time = (double)world->tick * WORLD_STEP;
    message->revision = world->revision;
    message->locked_by = world->locked_by ? world->locked_by->who : message->locked_by;
    const Tenancy *tenancy = world->run ? world->run->tenancy : NULL;
    if (admin && world->run)
        message->process = tenancy ? tenancy->process : (uint32_t)world->run->process.id;
    message->node = tenancy ? tenancy->node->person->who : message->node;
    message->epoch = world->run ? run_epoch(world->run) : 0;
    links_describe(world, message, scrap(scraps, 1, sizeof(LinksDraft)));
    message->folder = errand->client->person->watches_all ? world->team->folder : message->folder;
    message->shares = scrap(scraps, world->shares.count, sizeof(void *));
    for (size_t i = 0; i < world->shares.count; i++) {
        const Share *share = world->shares.items[i];
        if (!share->role || !(admin || asker->team == world->team || asker->team == share->team))
            continue;
        Gpool__Share *item = message->shares[message->n_shares++] =
            new_message(scraps, &gpool__share__descriptor);
        item->team = share->team->name;
        item->role = share->role;
    }
    message->agents = scrap(scraps, universe->clients.count, sizeof(void *));
    for (size_t i = 0; i < universe->clients.count; i++) {
        Client *client = universe->clients.items[i];
        if (client->world != world || !client_is_present(universe, client))
            continue;
        Gpool__Presence *item = message->agents[message->n_agents++] =
            new_message(scraps, &gpool__presence__descriptor);
        item->person = client->person->who;
        item->robot = client->robot;
        item->manages = client->manages ? (char *)client->manages : item->manages;
    }
    return message;
}

static Gpool__NodeStatus *describe_node(Scraps *scraps, const Node *node) {
    Gpool__NodeStatus *message = new_message(scraps, &gpool__node_status__descriptor);
    message->name = node->person->name;
    message->team = node->person->team->name;
    message->connected = node->client != 0;
    message->capacity = node->capacity;
    message->cores = node->cores;
    message->round_trip = node->round_trip;
    message->losses = node->losses;
    message->dropped = node->dropped;
    for (size_t i = 0; i < node->tenancies.count; i++) {
        const HostedWorld *world = node->tenancies.items[i]->world;
        message->worlds += world != NULL;
        message->cpu += world ? world->run->cores : 0;
    }
    return message;
}

static void describe_drops(Scraps *scraps, const Universe *universe, Gpool__Status *status) {
    status->drops = scrap(scraps, GATE_DROP_CAUSES + DROP_CAUSES, sizeof(void *));
    for (size_t i = 0; i < GATE_DROP_CAUSES + DROP_CAUSES; i++) {
        Gpool__Count *count = status->drops[status->n_drops++] =
            new_message(scraps, &gpool__count__descriptor);
        bool gate = i < GATE_DROP_CAUSES;
        count->cause = (char *)(gate ? GATE_DROP_NAMES[i] : DROP_NAMES[i - GATE_DROP_CAUSES]);
        count->count = gate ? gate_drops(universe->gate)[i] : universe->drops[i - GATE_DROP_CAUSES];
    }
}

void answer_status(const Errand *errand) {
    answer_status_as(errand, errand->client->person);
}

void answer_status_as(const Errand *errand, Person *asker) {
    Universe *universe = errand->universe;
    bool admin = asker->role == ROLE(ADMIN);
    Scraps scraps = {0};
    Gpool__Status status = GPOOL__STATUS__INIT;
    status.version = GHOSTPOOL_VERSION;
    status.page = page_address(universe);
    status.you = describe_person(&scraps, universe, asker);
    status.worlds = scrap(&scraps, universe->worlds.count, sizeof(void *));
    for (size_t i = 0; i < universe->worlds.count; i++)
        if (world_role_of(universe->worlds.items[i], asker))
            status.worlds[status.n_worlds++] =
                describe_world(&scraps, errand, universe->worlds.items[i], asker);
    status.teams = scrap(&scraps, universe->teams.count, sizeof(void *));
    for (size_t i = 0; i < universe->teams.count; i++)
        if (admin || universe->teams.items[i] == asker->team)
            status.teams[status.n_teams++] =
                describe_team(&scraps, universe, universe->teams.items[i]);
    status.people = scrap(&scraps, universe->people.count, sizeof(void *));
    status.nodes = scrap(&scraps, universe->people.count, sizeof(void *));
    for (size_t i = 0; i < universe->people.count; i++) {
        Person *person = universe->people.items[i];
        if (person->role == ROLE(NODE) && (admin || node_serves(person, asker->team)))
            status.nodes[status.n_nodes++] = describe_node(&scraps, node_of(universe, person));
        else if (admin || person->team == asker->team)
            status.people[status.n_people++] = describe_person(&scraps, universe, person);
    }
    if (admin)
        describe_drops(&scraps, universe, &status);
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_STATUS;
    reply.status = &status;
    errand_answer(errand, &reply);
    for (size_t i = 0; i < scraps.count; i++)
        free(scraps.items[i]);
    free(scraps.items);
}
