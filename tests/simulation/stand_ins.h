// The simulation's side of the stand-ins, which take the place of the product's thin layer of I/O.
#ifndef GHOSTPOOL_TESTS_SIMULATION_STAND_INS_H
#define GHOSTPOOL_TESTS_SIMULATION_STAND_INS_H

#include "net/route.h"
#include "simulation/weather.h"

#include <sqlite3.h>

// stand_in_system.c
extern const Notifier NOTIFY_TRACE;
// `*toggled`, unless NULL, flips at the moment that the program reads the key.
void press_key(Task *task, char key, bool *toggled);
// The server's database is in memory, and lasts while anyone has it open.
int database_open(sqlite3 **database);

// stand_in_sockets.c
#define SERVER_ADDRESS "tcp://127.0.0.1:1"

// Sees what the server lets through.
typedef struct {
    void (*to_client)(void *context, const char *team, const uint8_t *bytes, size_t size);
    void (*to_world)(void *context, const char *world, const char *who);
    void *context;
} Customs;

// Call it at the start of each run.
void sockets_start(Customs customs);

// Where a world listens. It outlives the processes that serve it.
typedef struct WorldPort WorldPort;
WorldPort *world_port_take(int listener, Task *world, const char *name);
int world_port_descriptor(const WorldPort *port);
// The next request, for the caller to free, or NULL.
Message *world_port_receive(WorldPort *port, Route *route);
RoutedOutlet world_port_outlet(WorldPort *port);
// The newest process of the world that has this full name, or scene file; may be NULL.
Task *world_task(const char *name);

// stand_in_links.c
// Joins a bridge to something at the poolside. The bridge opens it by its name.
typedef struct {
    char name[32];
    Weather weather;
    Way inwards;
    Lane *to_bridge;
    bool datagrams;
    // Called just before the bridge is given a message that is intact.
    void (*given)(void *context, const Message *message);
    void (*written)(void *context, const uint8_t *bytes, size_t size); // may be NULL
    void *context;
} Cable;

// Call it at the start of each run.
void cables_start(void);
Cable *cable_new(void);
void cable_send(Cable *cable, uint64_t number, const void *bytes, size_t size);

#endif
