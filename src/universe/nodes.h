// The machines that host worlds for the universe, and what keeper.c needs of them.
#ifndef GHOSTPOOL_UNIVERSE_NODES_H
#define GHOSTPOOL_UNIVERSE_NODES_H

#include "net/pieces.h"
#include "universe/state.h"

// One run of a world on a node. It lasts until that process has surely ended, and until then the
// world starts nowhere else.
typedef struct Tenancy {
    struct Node *node;
    uint64_t epoch;
    int64_t world_id;
    HostedWorld *world; // NULL once the run is to end
    double expires;     // INFINITY until its node is lost
    uint32_t process;
    double cpu_seconds;
    uint64_t reported; // the number of the last report that had it
} Tenancy;

typedef struct Node {
    Person *person;
    uint64_t client;  // its connection; 0 while it is away
    uint64_t session; // from its offer until it leaves or is lost
    double heard;
    uint32_t capacity, cores;
    double round_trip;
    uint64_t reports, losses, dropped;
    LIST(Tenancy) tenancies; // in the order of their epochs
    // Pictures come on a second connection, so that no range waits behind one.
    Assembly replies, pictures;
} Node;

static inline uint64_t run_epoch(const Run *run) {
    return run->route >> 8;
}

// nodes.c
void nodes_open(Universe *universe);
void nodes_close(Universe *universe);
// Made if it is new. The person's role is ROLE(NODE).
Node *node_of(Universe *universe, Person *person);
bool node_serves(const Person *node, const Team *team);
// Every message of a client whose role is ROLE(NODE).
void take_from_node(Universe *universe, Client *client, zmq_msg_t *message);
void node_client_departed(Universe *universe, const Client *client);
void keep_nodes(Universe *universe);

// tenancies.c
// Whether an earlier run of it may still be going on some node.
bool world_is_fenced(const Universe *universe, const HostedWorld *world);
// Starts the world's run on the emptiest node that has room for it. NULL if there is none.
Tenancy *tenancy_begin(Universe *universe, HostedWorld *world, Gpool__WorldStart *start);
bool tenancy_send(Universe *universe, const Tenancy *tenancy, const Badge *badge, const void *bytes,
                  size_t size);
Tenancy *tenancy_find(const Node *node, uint64_t epoch);
void tenancies_take_report(Universe *universe, Node *node, const Gpool__NodeReport *report);
void tenancies_renew(Universe *universe, const Node *node, double sent);
bool node_send(Universe *universe, uint64_t client, Gpool__ToNode *message);

// placement.c
// Starts the world's run, or leaves it waiting. `here` keeps it off the nodes. After a failure the
// world is stopped, and has its cause.
bool world_place(Universe *universe, HostedWorld *world, bool here);
void world_unplace(Universe *universe, HostedWorld *world);

// keeper.c
void world_take_line(Universe *universe, HostedWorld *world, const char *line);
// Its process has ended by itself or been killed, with `run->process.status`.
void world_ended(Universe *universe, HostedWorld *world);
// Starts it again, through no fault of its own.
void world_move(Universe *universe, HostedWorld *world, bool here);

// assets.c
void answer_team_asset(const Errand *errand, Team *team, const Gpool__AssetPart *part);

// recordings.c
// The most that one of the team's worlds may write to a file, in bytes.
uint64_t recording_room(const Team *team);

// node_recordings.c
void answer_recording_part(const Errand *errand, const Gpool__RecordingPart *asked);

#endif
