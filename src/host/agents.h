// Who is in a world, and which robot each one drives.
#ifndef GHOSTPOOL_HOST_AGENTS_H
#define GHOSTPOOL_HOST_AGENTS_H

#include "host/host_state.h"

enum { MOST_AGENTS = 4096 }; // past this, only a robot's driver gets in

// Makes the caller an agent, unless it is one. It stays until it leaves or falls silent. If the
// world is full, it refuses the call with QUOTA and is false.
bool call_admit(Call *call);
// Frees it, and its ghost.
void host_dismiss(Host *host, Agent *agent);

// NULL if nobody drives that robot.
Agent *host_driver_of(const Host *host, const char *robot);

void answer_join(Call *call, const Gpool__Join *asked);

#endif
