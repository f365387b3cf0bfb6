// A node's right to run worlds, as a kernel timer that it shares with them. Each world ends itself
// when that runs out, so it does so even if the node's process is stopped or hangs.
#ifndef GHOSTPOOL_HOST_LEASE_H
#define GHOSTPOOL_HOST_LEASE_H

// Seconds that a world then has to close its recording, before it is killed.
#define LEASE_GRACE 0.25

// Unlike clock_now, it goes on while the machine sleeps.
double lease_clock(void);

// A descriptor that is readable once the lease has run out, or -1 with errno set.
int lease_open(void);
void lease_extend(int lease, double until); // on lease_clock

// For a world's process, once it has blocked the signals that it wants and has been confined.
void lease_obey(int lease);

#endif
