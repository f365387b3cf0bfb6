// A node's insides, for the files of this folder. Times are on lease_clock.
#ifndef GHOSTPOOL_NODE_STATE_H
#define GHOSTPOOL_NODE_STATE_H

#include "base/memory.h"
#include "base/worker.h"
#include "client/connection.h"
#include "host/world_process.h"
#include "node/node.h"

#include <stdatomic.h>

#define FINISHING_TIME 6.0 // seconds that a world may take to close its recording

// One run of a world.
typedef struct {
    Gpool__RunStart *order;
    char *hashes; // of the files that it uses, one after another
    Process process;
    int listener;
    char address[WORLD_ADDRESS_SIZE];
    bool ended, throttled;
    bool dismissed; // the server wants it no more, so it goes once its process has
    double kill_at;
    uint64_t largest_file;
    char *declined; // NULL unless it could not be run
} Lodger;

typedef struct {
    NodeSetup setup;
    char *folder; // of all that is this server's
    Notifier notifier;
    double now;
    int events; // an epoll of all that is rare
    void *context, *to_worlds;
    Channel *line, *picture_line; // so that no range waits behind a picture
    uint64_t session;             // 0 while it has no lease
    uint64_t newest_epoch;
    int lease;
    double lease_end, round_trip;
    double reported, heard, greeted, shipped; // when
    bool leaving, has_joined;
    Error trouble; // the last that was told; fatal once `refused`
    bool refused;
    size_t count, capacity;
    Lodger **lodgers; // in the order of their epochs
    Worker *fetcher, *shipper;
    atomic_uint sessions_ended; // a fetch gives up when it changes
    struct Shipments *shipments;
    uint64_t dropped;
    Unpacker unpacker;
} Node;

// node.c
bool node_tell(Node *node, Channel *line, Gpool__FromNode *message); // counts a drop

// lodgers.c
Lodger *lodger_find(const Node *node, uint64_t epoch);
void lodger_admit(Node *node, const Gpool__RunStart *order);
// `trouble` is NULL if its files are there.
void lodger_start(Node *node, Lodger *lodger, const char *trouble);
// Asks its process to end, and kills it after `grace` seconds.
void lodger_dismiss(Node *node, Lodger *lodger, double grace);
void lodgers_take_terms(Node *node, const Gpool__Lease *lease);
void lodgers_take_output(Node *node, int descriptor);
void lodgers_keep(Node *node);

// carry.c
void carry_request(Node *node, const Gpool__Carried *carried);
void carry_to_world(Node *node, const Lodger *lodger, const Badge *badge, const void *bytes,
                    size_t size);
// False if no reply waits.
bool carry_reply(Node *node, zmq_msg_t *message);

// cache.c
// `kind` is "assets" or "recordings". The caller frees it.
char *team_folder(const Node *node, const char *kind, uint64_t team);
// Fetches those of the files that are not cached. Then it passes on the request or, if that is
// NULL, starts the world.
void cache_fetch(Node *node, Lodger *lodger, Gpool__File *const *files, size_t count,
                 const Gpool__Carried *request);
// Sends one thing on a worker's own connection, which it opens if need be, and waits for the
// answer.
const Gpool__AssetPart *ask_for_part(const Node *node, Connection *connection,
                                     const Gpool__FromNode *message, Error *error);

// shipping.c
// Sends the server what its copies of the recordings lack, and deletes those that it has whole.
void ship_recordings(Node *node);
void shipments_free(Node *node);

#endif
