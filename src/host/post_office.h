// The command link, served to agents: their packets, their mail, and what subscribers see of it.
#ifndef GHOSTPOOL_HOST_POST_OFFICE_H
#define GHOSTPOOL_HOST_POST_OFFICE_H

#include "host/host_state.h"

// From now on the host hears of every fate in its world.
void post_office_open(Host *host, double now);
void post_office_close(Host *host);

void answer_post(const Call *call, const Gpool__Post *post);
void answer_collect(const Call *call, const Gpool__Collect *collect);

// Sends new mail, and returns when to call again.
double post_office_advance(Host *host, double now);

// Adds what is on the air, and the fates since `*next`, which it moves on. 0 is for a new
// subscriber.
void post_office_draft(const Host *host, uint64_t *next, Gpool__Snapshot *snapshot,
                       Scratch *scratch);

// NULL if the world has no modem.
Gpool__PacketTotals *draft_packet_totals(const Host *host, Gpool__PacketTotals *room);

#endif
