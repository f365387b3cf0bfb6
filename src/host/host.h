// Serves one world to its agents: takes their messages and a time, and sends the replies. It does
// no I/O of its own.
#ifndef GHOSTPOOL_HOST_HOST_H
#define GHOSTPOOL_HOST_HOST_H

#include "net/route.h"
#include "record/recorder.h"
#include "world/world.h"

// An agent that is silent for this many seconds has gone, and its ghost with it.
#define AGENT_SILENCE 5.0

typedef struct Host Host;

// Brings the world to where `start` says that it was; both must outlive the host. Fails with
// ERROR_INPUT if an edit can no longer be made.
Host *host_new(World *world, const Gpool__WorldStart *start, RoutedOutlet outlet, double now,
               Error *error);
void host_free(Host *host);

// From now on it records all that happens. The caller keeps the recorder's time, and closes it.
void host_record(Host *host, Recorder *recorder);

void host_receive(Host *host, const Route *route, const uint8_t *bytes, size_t size, double now);

// In a long step the host calls `take_one`, which gives it a message if one has come, and says so.
typedef struct {
    bool (*take_one)(void *context);
    void *context;
} Listening;
void host_listen_in_steps(Host *host, Listening listening);

// Whether a robot is there, or a controller has come.
bool host_is_in_use(const Host *host);

// Does what is due, and returns when to call again.
double host_advance(Host *host, double now);

// Call host_advance also when this is readable. It is -1 until there is a need.
int host_descriptor(const Host *host);
// Whether another thread has work for it that host_advance has yet to take back.
bool host_is_working(const Host *host);

#endif
