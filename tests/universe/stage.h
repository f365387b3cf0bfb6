// The real universe and its store, with no socket, process, thread or clock. Linking stage.c puts
// stand-ins in place of net/gate.c, host/world_process.c and base/worker.c.
#ifndef GHOSTPOOL_TESTS_STAGE_H
#define GHOSTPOOL_TESTS_STAGE_H

#include "universe/state.h"

// Where the universe's packed messages go. Neither may call back into the stage.
typedef struct {
    void (*to_client)(void *context, const Client *client, const uint8_t *bytes, size_t size);
    // For a world that runs on the server itself. Its first request is a heartbeat.
    void (*to_world)(void *context, const HostedWorld *world, const Badge *badge,
                     const uint8_t *bytes, size_t size);
    void *context;
} StageOutlets;

// One at a time. `folder` is its state folder, and must outlast it. Its clock, `now`, starts at
// 1000. The admin is its first person. NULL with the error.
Universe *stage_open(const char *folder, StageOutlets outlets, Error *error);
void stage_close(Universe *universe);

// As by an admin's invitation. A team is made if it is new.
Person *stage_admit(Universe *universe, const char *team, const char *name, Role role);

// A new connection's id, or 0 if it was turned away. End it with gate_hang_up.
uint64_t stage_connect(Universe *universe, const char *key);

// A client's packed Request. Nothing happens if its connection has ended.
void stage_request(Universe *universe, uint64_t connection, const void *bytes, size_t size);
// The same for one that is not yet packed. Its id is 1.
void stage_ask(Universe *universe, uint64_t connection, const char *world,
               Gpool__Request__BodyCase kind, void *body);
// A world of one file, which loads at once.
HostedWorld *stage_create(Universe *universe, uint64_t connection, const char *name);
// A packed Reply from the present run of a world, here or on a node.
void stage_reply(Universe *universe, HostedWorld *world, Badge badge, const void *bytes,
                 size_t size);

// Does all that waits for the disk, and sees off ended connections. False if the store refused.
bool stage_settle(Universe *universe);
// Moves the clock on, does the chores once, and ends the worlds that they killed.
void stage_wait(Universe *universe, double seconds);

#endif
