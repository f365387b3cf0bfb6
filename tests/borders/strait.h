// Two linked worlds' hosts and their ledger, on a virtual clock, with a network between them that
// can lose, repeat and reorder messages. The border is the line x = 0.
#ifndef GHOSTPOOL_TESTS_STRAIT_H
#define GHOSTPOOL_TESTS_STRAIT_H

#include "base/hash.h"
#include "base/random.h"
#include "host/border.h"
#include "universe/ledger.h"

enum { SOUTH, NORTH, SHORES, MOST_IN_FLIGHT = 1024 };
#define STRAIT_TICK 0.005 // seconds

typedef struct {
    struct Strait *strait;
    Gpool__File file, *files[SHORES];
    char hash[HASH_TEXT_SIZE];
    Gpool__Region told;
    Gpool__WorldStart start;
    Scratch scratch;
    Scene *scene;
    Region *region;
    World *world;
    Host *host;          // NULL while it is dead
    double clock;        // how far its machine's is ahead
    Gpool__Reply *reply; // the last to its controller
} Shore;

typedef struct {
    double due;
    size_t shore, size;
    bool inward; // to that world
    uint8_t *bytes;
} InFlight;

typedef struct Strait {
    double now;
    double loss, repeats;   // shares of the messages, each way
    double latency, jitter; // seconds, each way
    Random random;
    uint64_t runs, lost, repeated;
    Ledger ledger;
    Gpool__Frontier frontiers[SHORES], *frontier_lists[SHORES];
    Shore shores[SHORES];
    size_t count;
    InFlight flying[MOST_IN_FLIGHT];
} Strait;

// The scenes go on from "format: 1".
Strait *strait_new(const char *south, const char *north);
void strait_free(Strait *strait);

void strait_kill(Strait *strait, size_t index);
void strait_start(Strait *strait, size_t index);

void strait_tick(Strait *strait);
void strait_run(Strait *strait, double seconds);

// As a controller that is connected to that world.
void strait_ask(Strait *strait, size_t shore, Gpool__Request request);
// As the universe.
void strait_tell(Strait *strait, size_t shore, Gpool__BorderNews *news);

size_t shore_index(const Shore *shore, const char *vehicle);
// The world that moves it, or NULL. It fails the test if two do.
Shore *strait_holder(Strait *strait, const char *vehicle);

#endif
