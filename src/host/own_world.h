// A live command's own world: started from a scene, and started again if it dies or stops
// answering. Nothing here waits.
#ifndef GHOSTPOOL_HOST_OWN_WORLD_H
#define GHOSTPOOL_HOST_OWN_WORLD_H

#include "host/world_process.h"
#include "scene/scene.h"

#include <poll.h>

typedef struct {
    const Scene *scene; // borrowed
    Notifier notifier;  // gets the world's warnings and errors too
    int listener;
    double step;
    char address[WORLD_ADDRESS_SIZE];
    Process process;
    bool has_served;
    double started, first_served, load_time, answered, restart_at;
    unsigned failures;                // in a row
    const Gpool__WorldStart *replica; // borrowed; NULL unless it is one
} OwnWorld;

// Takes over the listener, which may be -1 with the error set already. `step` is in seconds, or 0
// for the usual.
bool own_world_start(OwnWorld *world, const Scene *scene, int listener, double step,
                     Notifier notifier, double now, Error *error);
// The same for a far world's replica, which each time starts as `start` then is.
bool own_world_start_replica(OwnWorld *world, const Scene *scene, const Gpool__WorldStart *start,
                             Notifier notifier, double now, Error *error);
// Ends it, so that it starts again with other files.
void own_world_reload(OwnWorld *world);
void own_world_stop(OwnWorld *world);

// What to poll; lowers `*wake_at`.
struct pollfd own_world_prepare(const OwnWorld *world, double *wake_at);

// `answering` is whether the caller's agent is joined. Fails only if the world ends before it has
// ever served, having given its reason to the notifier.
bool own_world_service(OwnWorld *world, struct pollfd polled, bool answering, double now,
                       Error *error);

#endif
