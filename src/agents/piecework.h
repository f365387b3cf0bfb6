// One request that a world has lent to a manager, done on that manager's replica.
#ifndef GHOSTPOOL_AGENTS_PIECEWORK_H
#define GHOSTPOOL_AGENTS_PIECEWORK_H

#include "ghostpool.pb-c.h"
#include "managers/sonar/pinging.h"
#include "managers/vision/vision.h"

typedef struct {
    bool is_ping;
    Pinging pinging; // a look uses only its Outlook
    Viewing viewing;
} Piecework;

// Gives the replica's obstacles the ids that they have in the world. False if they do not match.
bool replica_take_ids(World *replica, const uint32_t *ids, size_t count);

// On the replica's thread: puts all that moves where the work says, and freezes that. False if it
// makes no sense.
bool piecework_begin(Piecework *piecework, World *replica, const Gpool__Work *work);

// On any thread. Gives a packed Reply, which the caller frees.
uint8_t *piecework_finish(Piecework *piecework, Crew *crew, size_t *size);

#endif
