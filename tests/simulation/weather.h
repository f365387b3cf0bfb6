// What befalls messages on their way, and the computers between which they go.
#ifndef GHOSTPOOL_TESTS_SIMULATION_WEATHER_H
#define GHOSTPOOL_TESTS_SIMULATION_WEATHER_H

#include "simulation/kernel.h"

// Only a cable knows damage.
typedef enum { LOSS, DELAY, REPEATS, REORDERING, OUTAGE, HOLDING, DAMAGE, SPELLS } Spell;

// No spell keeps a message beyond its own end.
typedef struct {
    double latency; // one way, when all is well
    struct {
        double until, strength; // true time, and from 0 to 1
    } spells[SPELLS];
} Weather;

bool weather_has(const Weather *weather, Spell spell);

// One direction of one connection.
typedef struct {
    const Weather *weather;
    bool orderly; // it never repeats or reorders
    bool fragile; // it can damage
    double last_due;
} Way;

// Sends a message, or loses it. Nothing leaves a task that has been killed.
void way_send(Way *way, Lane *lane, void *subject, uint64_t number, const void *bytes, size_t size);

typedef struct Machine {
    double ahead; // of true time; it only ever grows, as a monotonic clock does
    Weather network;
    double disk_stalls_until;
    bool orderly; // as in Way, for its connections
} Machine;

Machine *machine_new(double latency);

#endif
