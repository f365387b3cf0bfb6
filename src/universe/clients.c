// The connections of admitted people and nodes, from their arrival to their end.
#include "universe/nodes.h"

#include <string.h>

enum { SPARE_CONNECTIONS = 64 }; // a team's, beyond its quota of agents

static Person *key_holder(Universe *universe, const char *key) {
    return universe->site && strcmp(key, universe->page.key) == 0 ? &universe->page
                                                                  : person_find(universe, key);
}

static bool knows(void *universe, const char *key) {
    return key_holder(universe, key);
}

static void *arrived(void *context, const char *key, uint64_t id) {
    Universe *universe = context;
    Person *person = key_holder(universe, key); // it may have been revoked since its handshake
    double teammates = 0;
    for (size_t i = 0; person && i < universe->clients.count; i++)
        teammates += universe->clients.items[i]->person->team == person->team;
    if (!person || teammates >= person->team->quota.agents + SPARE_CONNECTIONS)
        return NULL;
    return LIST_ADD(universe->clients,
                    memory_copy(&(Client){.id = id, .person = person}, sizeof(Client)));
}

static void departed(void *context, void *client) {
    Universe *universe = context;
    node_client_departed(universe, client);
    client_leave_world(universe, client);
    LIST_REMOVE(universe->clients, client);
    free(client);
}

Doorman universe_doorman(Universe *universe) {
    return (Doorman){knows, arrived, departed, universe};
}

void take_message(Universe *universe, Client *client, zmq_msg_t *message) {
    client->heard = universe->now;
    (client->person->role == ROLE(NODE) ? take_from_node : take_request)(universe, client, message);
}

void keep_clients(Universe *universe) {
    for (size_t i = 0; i < universe->clients.count; i++) {
        const Client *client = universe->clients.items[i];
        if (universe->now > client->heard + LONGEST_CLIENT_SILENCE) {
            universe->drops[DROP_SILENT]++;
            gate_hang_up(universe->gate, client->id);
        }
    }
}
