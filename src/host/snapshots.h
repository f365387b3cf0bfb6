// What subscribers are sent. Each must keep asking, so one that stops reading costs nothing more.
#ifndef GHOSTPOOL_HOST_SNAPSHOTS_H
#define GHOSTPOOL_HOST_SNAPSHOTS_H

#include "host/host_state.h"

void subscription_renew(Host *host, Agent *agent, const Gpool__Subscribe *asked, double now);
// Sends a snapshot if one is due, and returns when the next is.
double subscription_advance(Host *host, Agent *agent, double now);

// It borrows from the ghost, and names no driver.
typedef struct {
    Gpool__Ghost message;
    Gpool__Pose pose;
} GhostDraft;
Gpool__Ghost *draft_ghost(GhostDraft *draft, const Ghost *ghost);

#endif
