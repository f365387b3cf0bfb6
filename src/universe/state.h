// The universe's insides, for the files of this folder. Memory is the truth, and each change to it
// goes to the store before the person who asked for it is answered.
#ifndef GHOSTPOOL_UNIVERSE_STATE_H
#define GHOSTPOOL_UNIVERSE_STATE_H

#include "base/hash.h"
#include "base/memory.h"
#include "base/process.h"
#include "host/world_process.h"
#include "net/gate.h"
#include "net/route.h"
#include "universe/store.h"
#include "universe/universe.h"
#include "web/site.h"
#include "world/beyond.h"

// An array of pointers that keeps its order.
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        size_t count, capacity;                                                                    \
        __typeof__(type) **items;                                                                  \
    }
#define LIST_ADD(list, item)                                                                       \
    ((list).items =                                                                                \
         memory_reserve((list).items, &(list).capacity, (list).count + 1, sizeof(void *)),         \
     (list).items[(list).count++] = (item))
#define LIST_REMOVE(list, item) list_remove((void **)(list).items, &(list).count, item)
void list_remove(void **items, size_t *count, const void *item);

typedef Gpool__Role Role;
#define ROLE(name) GPOOL__ROLE__ROLE_##name

typedef struct {
    double worlds, agents, disk, cpu, rate; // as in proto/universe.proto
} Quota;

// It fills at a steady rate up to its depth, and may be overdrawn.
typedef struct {
    double level, filled;
} Bucket;
void bucket_fill(Bucket *bucket, double rate, double depth, double now);

typedef struct {
    int64_t id;
    char name[SHORT_NAME_SIZE];
    char *folder;     // of its files
    char *recordings; // and of those
    Quota quota;
    Quota used; // only disk, cpu and rate, which are measured
    Bucket requests, processor;
    double request_count, cpu_seconds; // since the last measurement
    size_t jobs;                       // of its people, with the workers
} Team;

typedef struct {
    int64_t id;
    Team *team;
    char name[SHORT_NAME_SIZE], who[NAME_SIZE], key[KEY_TEXT_SIZE];
    Role role;
    char token_hash[HASH_TEXT_SIZE]; // "" if they have no token
    bool watches_all;                // only the page does
} Person;

typedef struct {
    Team *team;
    Role role;
} Share;

typedef struct {
    int64_t id;
    Gpool__Edit *edit;
} StoredEdit;

// One run of a world's process: here, on a node, or waiting until the last has surely ended.
typedef struct {
    Process process;         // its id is 0 unless it is here
    struct Tenancy *tenancy; // NULL unless it is on a node
    struct Held *held;       // NULL unless it is waiting
    int listener;
    char address[WORLD_ADDRESS_SIZE];
    uint64_t route; // on the socket to the worlds; its epoch, and then a byte of 1
    bool ready;
    double started, heard, pinged;
    double patient_until;      // for it to load its files
    double cpu_seconds, cores; // so far, and lately
    bool throttled;
    size_t edits_allowed;   // as many as it has been asked for, less those that it has made
    const char *killed_for; // NULL unless we ended it
    char said[2048];        // on its standard error
} Run;

typedef struct {
    struct HostedWorld *neighbour; // NULL if there is none
    double at;                     // as in gpool.Frontier
} WorldLink;

typedef struct HostedWorld {
    int64_t id;
    Team *team;
    char name[SHORT_NAME_SIZE], full_name[NAME_SIZE];
    uint64_t revision, tick;
    Gpool__FleetStatus fleet;    // as it last told; zeroed if it has no vehicles
    Gpool__PacketTotals packets; // likewise
    bool paused;
    Person *locked_by;
    LIST(Gpool__File) files;
    LIST(StoredEdit) edits;
    size_t edit_bytes; // of them all, packed
    LIST(Share) shares;
    WorldLink links[SIDES];
    struct HostedRegion *region; // NULL until it, or a world that it is linked to, first runs
    // Until its scene has loaded once, a world is only a name that is taken.
    bool on_trial;
    uint64_t creator, creator_request;
    char created_by[NAME_SIZE];
    Run *run; // NULL while it is dormant or set aside
    double used;
    unsigned crashes; // in a row
    bool set_aside;
    char cause[512];
} HostedWorld;

typedef struct {
    uint64_t id; // the gate's
    Person *person;
    double heard;
    Bucket requests, refusals;
    HostedWorld *world; // that it has joined or subscribed to
    double present;     // when it last spoke to that world
    char robot[NAME_SIZE];
    const char *manages;        // NULL unless it is a manager of that world
    const HostedWorld *editing; // that has yet to answer its newest edit
    LIST(Team) asked;           // whose worlds it has spoken to, since it last entered one
    bool is_surplus;            // its team has too many connections, so it is only told that
    uint64_t edit_request;
} Client;

// A world's process that has been stopped, and is closing its recording.
typedef struct {
    Process process;
    double deadline;
} Finisher;

typedef enum {
    DROP_MALFORMED,
    DROP_OVER_RATE,
    DROP_FLOODER,
    DROP_SILENT,
    DROP_WORLD_BUSY,
    DROP_OLD_EPOCH,
    DROP_SURPLUS,
    DROP_CAUSES,
} Drop;

typedef struct {
    UniverseSetup setup;
    Notifier notifier;
    double now;
    int events; // an epoll of all that is rare
    void *context, *to_worlds;
    Gate *gate;
    Store *store;
    Worker *asset_worker;
    Identity own;    // the server's keys, and its public address
    int64_t last_id; // one count serves every table
    uint64_t last_route;
    double clocks_stored; // when
    LIST(Team) teams;
    LIST(Person) people, revoked;
    LIST(HostedWorld) worlds;
    LIST(Client) clients;
    LIST(Finisher) finishers;
    LIST(struct Node) nodes;
    double old_leases_end; // any that the server gave before it started
    Bucket restarts;       // of worlds that have waited for a lease to end
    double measured;       // when the recording teams' disks last were
    Site *site;            // NULL if there is no page
    Person page;           // in no list, as is its team
    Team page_team;
    Unpacker unpacker;
    uint64_t drops[DROP_CAUSES];
} Universe;

// One request on its way to being answered.
typedef struct {
    Universe *universe;
    Client *client;
    const Gpool__Request *request;
    HostedWorld *world; // if the request is about one
    zmq_msg_t *message;
} Errand;

// state.c
// For one that has its setup, its notifier and the time. Close it also after a failure.
bool universe_open(Universe *universe, Error *error);
void universe_close(Universe *universe);
// Whatever is due, about ten times a second.
void universe_keep(Universe *universe, double elapsed);

// clients.c
Doorman universe_doorman(Universe *universe);
void take_message(Universe *universe, Client *client, zmq_msg_t *message);
void keep_clients(Universe *universe);

// replies.c
void reply_send(Universe *universe, uint64_t client, uint64_t id, Gpool__Reply *reply);
void errand_answer(const Errand *errand, Gpool__Reply *reply);
void errand_refuse(const Errand *errand, Gpool__Refusal__Cause cause, const char *format, ...)
    PRINTF_LIKE(3, 4);
// Commits the change, and sends the reply once it is stored. A NULL reply is a plain `done`.
void reply_when_stored(Universe *universe, Change *change, uint64_t client, uint64_t id,
                       Gpool__Reply *reply);
void errand_commit(const Errand *errand, Change *change, Gpool__Reply *reply);
// For what changes nothing that is stored.
void audit(Universe *universe, const char *who, const char *action, const char *target,
           const char *detail);
// False, having refused, unless it is fit to name a person, a team or a world.
bool errand_check_name(const Errand *errand, const char *what, const char *name);

// roster.c
Team *team_add(Universe *universe, int64_t id, const char *name);
Team *team_find(const Universe *universe, const char *name);
Person *person_add(Universe *universe, int64_t id, Team *team, const char *name, Role role,
                   const char *key);
Person *person_find(const Universe *universe, const char *key);
Person *person_admit(Universe *universe, Change *change, const char *team, const char *name,
                     Role role, const char *key);
void person_revoke(Universe *universe, Change *change, Person *person);
// The one that a request names. NULL, having refused, if there is not just one.
Person *errand_find_person(const Errand *errand, const Gpool__Person *asked);
void answer_invite(const Errand *errand);
void answer_revoke(const Errand *errand);
void answer_set_quota(const Errand *errand);

// catalogue.c
HostedWorld *world_add(Universe *universe, int64_t id, Team *team, const char *name);
void world_add_file(HostedWorld *world, const char *name, const char *hash, uint64_t size);
void store_file(Change *change, const HostedWorld *world, const Gpool__File *file);
void world_forget(Universe *universe, HostedWorld *world);
// What the person may do there; ROLE(NONE) if they may not know of it.
Role world_role_of(const HostedWorld *world, const Person *person);
HostedWorld *world_find(const Universe *universe, const Person *person, const char *name);
void answer_create(const Errand *errand);
void conclude_creation(Universe *universe, HostedWorld *world, bool loaded);
void answer_share(const Errand *errand);
void answer_lock(const Errand *errand);
void answer_delete(const Errand *errand);
// False, having refused, if someone else holds the lock.
bool errand_check_lock(const Errand *errand);

// edit_log.c
// Only in memory. Takes over an edit that was unpacked.
void world_add_edit(HostedWorld *world, StoredEdit stored);
// The badge's connection, which may be 0, gets the reply once the edit is stored.
void store_edit(Universe *universe, HostedWorld *world, const Badge *badge, Gpool__Reply *reply);
// The files of meshes that were added and have gone again. They stay while anyone is in the world,
// since a bridge that is recording fetches them at its end.
void release_unused_files(Universe *universe, HostedWorld *world);
// `change` is NULL to forget them only in memory.
void forget_edits(HostedWorld *world, Change *change);
// Its revision and clock, and whether it is paused or set aside.
void store_progress(Change *change, const HostedWorld *world);

// keeper.c
bool world_wake(Universe *universe, HostedWorld *world);
// Sends a packed Request to a world that is awake, wherever it runs. False if it was dropped.
bool world_send(Universe *universe, const HostedWorld *world, const Badge *badge, const void *bytes,
                size_t size);
void world_stop(Universe *universe, HostedWorld *world);
// Stops it, and stores its clock.
void world_rest(Universe *universe, HostedWorld *world);
void world_take_output(Universe *universe, HostedWorld *world);
void world_heard(Universe *universe, HostedWorld *world);
void keep_worlds(Universe *universe, double elapsed);

// relay.c
void relay_request(const Errand *errand);
// False if no reply waits.
bool relay_reply(Universe *universe, zmq_msg_t *message);
// Every reply of a world's present run passes here, wherever it runs.
void relay_from_world(Universe *universe, HostedWorld *world, Badge badge, const uint8_t *bytes,
                      size_t size);
// A request of the universe's own, with an empty body, in a client's name or (for NULL) none.
void tell_world(Universe *universe, const HostedWorld *world, const Client *client,
                Gpool__Request__BodyCase kind);
void client_leave_world(Universe *universe, Client *client);
bool client_is_present(const Universe *universe, const Client *client);
// Whether a world of the team has yet to answer an edit.
bool team_is_editing(const Universe *universe, const Team *team);
size_t team_agents(const Universe *universe, const Team *team);

// assets.c
void answer_put_asset(const Errand *errand);
void answer_get_asset(const Errand *errand);
void answer_get_bundle(const Errand *errand);
// Deletes the team's files that no world uses, if they are old or were `freed` by this world.
void collect_assets(Universe *universe, Team *team, const HostedWorld *freed);
void measure_disk(Universe *universe, Team *team);

// recordings.c
void answer_recordings(const Errand *errand);
// Takes over the process.
void let_finish(Universe *universe, Process *process);
void keep_finishers(Universe *universe);
void keep_recordings(Universe *universe);

// nodes.c; see also nodes.h
void answer_false_node(const Errand *errand);
void answer_manager(const Errand *errand);

// status.c
void answer_status(const Errand *errand);
void answer_status_as(const Errand *errand, Person *asker);

// tokens.c
// Does nothing unless the setup asks for a page. Call it once the gate is open.
bool open_page(Universe *universe, Error *error);
char *page_address(const Universe *universe); // "" if there is none
// False, having refused, unless the hash is "" or one that nobody has.
bool errand_check_token(const Errand *errand, const char *hash);
void person_set_token(Change *change, Person *person, const char *hash); // "" for none
void answer_visit(const Errand *errand);
void answer_set_token(const Errand *errand);

// requests.c
void take_request(Universe *universe, Client *client, zmq_msg_t *message);

// restore.c
bool restore_state(Universe *universe, Error *error);
// How this machine reaches a gate that listens there.
void local_address(const char *listening, char address[ADDRESS_SIZE]);
// Call it once the gate is open.
bool write_admin_identity(Universe *universe, Error *error);

#endif
