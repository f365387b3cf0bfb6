// When a live world steps. One with vehicles steps between requests, one step at a time, and
// answers its ghosts' range requests in the middle of a long one. If it cannot keep up, its clock
// falls behind the wall's.
#ifndef GHOSTPOOL_HOST_PACING_H
#define GHOSTPOOL_HOST_PACING_H

#include "host/drive.h"
#include "host/fleet_log.h"

enum { MOST_POSTPONED = 64 };

typedef struct {
    Route route;
    uint8_t *bytes;
    size_t size;
    bool comes_first; // its sender's range requests wait behind it
} Postponed;

typedef struct Pacing {
    Drivers drivers;
    bool in_use; // a controller has come
    FleetLog log;
    double lost;       // seconds that the clock has fallen behind
    uint32_t diverged; // vehicles, since they started
    bool stepping;
    Listening listening;
    size_t postponed_count;
    Postponed postponed[MOST_POSTPONED];
} Pacing;

// Before the managers start. A `step` of 0 leaves the world's as it is.
void pacing_open(Host *host, double step);
void pacing_close(Host *host);

// Before a request is answered: brings the clock up to `now`, if that is quick.
void pacing_follow(Host *host, double now);
// Takes a step if one is due, and returns when the next is.
double pacing_advance(Host *host, double now);

// True if the message came in the middle of a step and is kept until that has ended.
bool pacing_postpones(Host *host, const Route *route, const Gpool__Request *request,
                      const uint8_t *bytes, size_t size);

// Sets the clock to zero, and starts the managers afresh.
void host_rewind(Host *host, double now);
// The managers wait for managers_advance, so vehicles can be moved before their first readings.
void host_rewind_halfway(Host *host, double now);
// Fails with ERROR_LINK if that would put a vehicle, or a moving obstacle, on a live ghost.
bool host_may_rewind(const Host *host, Error *error);

// NULL if the world has no vehicles.
Gpool__FleetStatus *draft_fleet_status(const Host *host, Gpool__FleetStatus *room);

// Adds the vehicles to a subscriber's snapshot; a large fleet's only to some. `due` is its own.
void snapshot_add_fleet(const Host *host, Gpool__Snapshot *snapshot, double *due, Scratch *scratch,
                        double now);

#endif
