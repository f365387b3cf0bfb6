// The host's insides, for the files of this folder.
#ifndef GHOSTPOOL_HOST_HOST_STATE_H
#define GHOSTPOOL_HOST_HOST_STATE_H

#include "base/crew.h"
#include "base/worker.h"
#include "host/host.h"
#include "host/watch.h"

enum { EVENTS_KEPT = 64 };

typedef struct {
    double period, due;
    unsigned credit;               // snapshots that may be sent before it asks again
    uint64_t revision, next_event; // what it has been sent
    double obstacles_sent;
    double traffic_due;
    uint64_t next_fate;
    Watcher watcher;
} Subscription;

typedef struct {
    Route route;
    double heard;
    uint64_t token;
    Ghost *ghost; // NULL for one that only watches
    Subscription subscription;
    size_t track; // in the world's own recording
    bool witness, had_company;
    uint64_t witnessed_revision;
    size_t errands; // begun and not finished
    uint32_t films; // the id of the ghost whose video tap it is, or 0
} Agent;

typedef struct {
    double time;
    const char *kind;
    char subject[NAME_SIZE], detail[NAME_SIZE];
} Event;

// The fewest edits that take the scene to where it is now.
typedef struct {
    size_t count, capacity;
    Gpool__Edit **edits, *latest;
} History;

struct Host {
    World *world;
    RoutedOutlet outlet;
    const char *asset_folder;
    double started; // when the world's clock would have read zero, had it never paused
    Unpacker unpacker;
    size_t agent_count, agent_capacity;
    Agent **agents;
    uint64_t event_count;
    Event events[EVENTS_KEPT];
    History history;
    Watch watch;
    Recorder *recorder; // may be NULL
    Worker *errands;    // NULL until the first
    Crew *errand_crew;
    struct Delegates *delegates; // NULL until a manager elsewhere first offers
    struct Loader *loader;       // NULL until an edit first brings a mesh
    struct Pacing *pacing;
    struct PostOffice *post_office;
    struct Following *following; // NULL unless it is a replica
    struct Border *border;       // NULL unless it is linked
    struct Gallery *gallery;     // NULL until someone first watches a sensor
    double now;                  // when it last advanced
};

// One request on its way to being answered.
typedef struct {
    Host *host;
    const Route *route;
    Agent *agent; // NULL unless it has joined or subscribed
    uint64_t id;
    double now;
} Call;

// NULL if nobody there has joined or subscribed.
Agent *host_agent_at(const Host *host, const Route *route);

void answer_request(Call *call, const Gpool__Request *request);
void call_answer(const Call *call, Gpool__Reply *reply);
void call_refuse(const Call *call, Gpool__Refusal__Cause cause, const char *text);

// `kind` is a literal.
void host_note_event(Host *host, const char *kind, const char *subject, const char *detail);

// history.c
void *message_copy(const ProtobufCMessage *message); // free it as one that was unpacked
void history_add(History *history, const Gpool__Edit *edit);
void history_clear(History *history);
// It borrows from the host.
Gpool__Witness *draft_edits(const Host *host, Scratch *scratch);

// witness.c
// Sends a driver that records whatever has changed around it, before the answer to `request`
// (which may be NULL).
void tell_witness(const Call *call, const SenseRequest *request);
void answer_poolside(const Call *call, const Gpool__Poolside *poolside);
void record_edits(const Host *host);
void record_sense(const Call *call, const SenseRequest *request, const SenseReply *reply);

#endif
