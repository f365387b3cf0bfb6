// What a world keeps of its robots for subscribers who ask for detail, and their part of a
// snapshot. While there are none, it only follows each robot's trial.
#ifndef GHOSTPOOL_HOST_WATCH_H
#define GHOSTPOOL_HOST_WATCH_H

#include "base/sense.h"
#include "ghostpool.pb-c.h"
#include "host/scratch.h"
#include "world/world.h"

enum { MOST_WATCHED_VEHICLES = 16 };

typedef struct Watched Watched;

// A zeroed one is ready.
typedef struct {
    double wanted_until;
    uint64_t serial; // counts everything that there has been to tell
    size_t count, capacity;
    Watched **robots; // in the order of their ghosts' ids
    size_t vehicle_count;
    Watched *vehicles[MOST_WATCHED_VEHICLES]; // none until there is an audience
} Watch;

void watch_clear(Watch *watch);

static inline bool watch_is_wanted(const Watch *watch, double now) {
    return now < watch->wanted_until;
}

// Call it for each answer to a ghost's sensors, once that has been sent.
void watch_take_sense(Watch *watch, const World *world, const Ghost *ghost,
                      const SenseRequest *request, const SenseReply *reply, double now);
void watch_take_poolside(Watch *watch, const World *world, const Ghost *ghost,
                         const Gpool__Poolside *poolside, double now);

// Call it after each step of the vehicles.
void watch_take_step(Watch *watch, const World *world, double now);

// What one subscriber has been told. Start it with only the first two set.
typedef struct {
    Gpool__Detail detail;
    double period;
    uint64_t serial;
    uint32_t described; // the newest ghost
    bool afresh;        // it may have missed something
} Watcher;

// Adds the setting, the extents and the activities to a snapshot whose `has_obstacles` is set
// already. It borrows from the world and the watch, and the rest is in `scratch`.
void watch_draft(Watch *watch, const World *world, Watcher *watcher, Gpool__Snapshot *snapshot,
                 Scratch *scratch, double now);
Gpool__Setting *draft_setting(const World *world, bool with_text, Scratch *scratch);
void draft_extents(const World *world, Gpool__Snapshot *snapshot, Scratch *scratch);

#endif
