// Brings vehicles and messages into a replica, from a snapshot or a recording. What makes no sense
// is passed over.
#ifndef GHOSTPOOL_RECORD_REPLICA_TRAFFIC_H
#define GHOSTPOOL_RECORD_REPLICA_TRAFFIC_H

#include "ghostpool.pb-c.h"
#include "world/replica.h"

// Zero unless it is three numbers near enough to the world.
Vec3 read_shown_vector(const double *numbers, size_t count);

void replica_take_groups(Replica *replica, Gpool__VehicleGroup *const *groups, size_t count);
void replica_take_traffic(Replica *replica, const Gpool__Traffic *traffic, double now);

// In place of those that it had.
void replica_take_flights(Replica *replica, Gpool__Flight *const *flights, size_t count);
void replica_take_fate(Replica *replica, const Gpool__Fate *fate);
// That counts it too.
void post_tally_add(PostTally *tally, const Gpool__Fate *fate);

#endif
