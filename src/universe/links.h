// Which worlds share a border, and the traffic between them.
#ifndef GHOSTPOOL_UNIVERSE_LINKS_H
#define GHOSTPOOL_UNIVERSE_LINKS_H

#include "host/scratch.h"
#include "universe/state.h"

// Only in memory. `side` is the first one's.
void link_add(HostedWorld *world, HostedWorld *neighbour, int side, double at);
// For a world that is being deleted: those that were linked to it start afresh without it.
void links_rest_region(Universe *universe, HostedWorld *world);
void links_forget(HostedWorld *world);

// Refuses if someone else locks a world of its region or, unless forced, a real robot is in one.
bool may_restart_region(const Errand *errand, HostedWorld *member, bool force);

void answer_link(const Errand *errand);
void answer_false_news(const Errand *errand);

// What a status then points to, with the world's own memory.
typedef struct {
    Gpool__Frontier frontiers[SIDES], *list[SIDES];
} LinksDraft;
void links_describe(const HostedWorld *world, Gpool__WorldStatus *status, LinksDraft *draft);

// regions.c
// The worlds that are linked to this one, directly or not, and itself; oldest first. `found` has
// room for MOST_PROVINCES.
size_t linked_worlds(HostedWorld *world, HostedWorld **found);
// Forgets who holds which vehicle. None of its worlds may run on.
void region_dissolve(HostedWorld *world);
// Adds the other worlds to the start of a new run, if it is linked.
void region_describe(Universe *universe, HostedWorld *world, Gpool__WorldStart *start,
                     Scratch *scratch);
void region_take_dispatch(Universe *universe, HostedWorld *world, Gpool__Dispatch *dispatch);
// Keeps a region's worlds awake together.
void keep_regions(Universe *universe);
// NULL unless its present run has told it.
Gpool__BorderStatus *region_status_of(const HostedWorld *world);

#endif
