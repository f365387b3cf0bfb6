// The connections of admitted people and nodes, from their arrival to their end.
#include "universe/nodes.h"

#include <string.h>

enum { SPARE_CONNECTIONS = 64 };      // a team's, beyond its quota of agents
enum { MOST_SURPLUS = 64 };           // beyond those, to be told why they are refused
static const double SURPLUS_LIFE = 1; // seconds

static Person *key_holder(Universe *universe, const char *key) {
    return universe->site && strcmp(key, universe->page.key) == 0 ? &universe->page
                                                                  : person_find(universe, key);
}

static bool knows(void *universe, const char *key) {
    return key_holder(universe, key);
}

static double most_connections(const Team *team) {
    return team->quota.agents + SPARE_CONNECTIONS;
}

static void *arrived(void *context, const char *key, uint64_t id) {
    Universe *universe = context;
    Person *person = key_holder(universe, key); // it may have been revoked since its handshake
    if (!person)
        return NULL;
    double served = 0, surplus = 0;
    for (size_t i = 0; i < universe->clients.count; i++) {
        const Client *other = universe->clients.items[i];
        *(other->is_surplus ? &surplus : &served) += other->person->team == person->team;
    }
    Client client = {.id = id,
                     .person = person,
                     .heard = universe->now,
                     .is_surplus = served >= most_connections(person->team)};
    if (client.is_surplus && surplus >= MOST_SURPLUS)
        return NULL;
    return LIST_ADD(universe->clients, memory_copy(&client, sizeof client));
}

static void departed(void *context, void *client) {
    Universe *universe = context;
    node_client_departed(universe, client);
    client_leave_world(universe, client);
    LIST_REMOVE(universe->clients, client);
    free(((Client *)client)->asked.items);
    free(client);
}

Doorman universe_doorman(Universe *universe) {
    return (Doorman){knows, arrived, departed, universe};
}

static void turn_away(Universe *universe, Client *client, zmq_msg_t *message) {
    const Gpool__Request *request = unpack_request(&universe->unpacker, zmq_msg_data(message),
                                                   zmq_msg_size(message), &(PlainReply){0});
    if (request)
        errand_refuse(&(Errand){universe, client, request, NULL, message}, CAUSE(QUOTA),
                      "your team may have %g connections, which is its quota of agents and %d "
                      "more; close some, or ask the admin",
                      most_connections(client->person->team), SPARE_CONNECTIONS);
}

void take_message(Universe *universe, Client *client, zmq_msg_t *message) {
    if (client->is_surplus) {
        turn_away(universe, client, message);
        return;
    }
    client->heard = universe->now;
    (client->person->role == ROLE(NODE) ? take_from_node : take_request)(universe, client, message);
}

void keep_clients(Universe *universe) {
    for (size_t i = 0; i < universe->clients.count; i++) {
        const Client *client = universe->clients.items[i];
        if (universe->now >
            client->heard + (client->is_surplus ? SURPLUS_LIFE : LONGEST_CLIENT_SILENCE)) {
            universe->drops[client->is_surplus ? DROP_SURPLUS : DROP_SILENT]++;
            gate_hang_up(universe->gate, client->id);
        }
    }
}
