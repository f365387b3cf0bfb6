// A world's vehicles as fleet.proto has them. Drafts borrow from the world, and the rest of what
// they point to is in the scratch.
#ifndef GHOSTPOOL_HOST_FLEET_MESSAGES_H
#define GHOSTPOOL_HOST_FLEET_MESSAGES_H

#include "host/watch.h"
#include "net/traffic.h"
#include "world/fleet.h"

enum { TRAFFIC_VEHICLE_SIZE = TRAFFIC_POSE_SIZE + 1 };

// With its own name and start, the pool that holds it, and a radius that holds its hull.
RobotSpec vehicle_as_robot(const World *world, size_t vehicle);

// `room` has TRAFFIC_VEHICLE_SIZE bytes for each.
Gpool__Traffic draft_traffic(const World *world, size_t first, size_t count, uint8_t *room);

Gpool__VehicleGroup **draft_groups(const World *world, Scratch *scratch);
Gpool__VehicleReport *draft_report(const World *world, size_t vehicle, Scratch *scratch);
// About how many bytes that takes on the wire.
size_t report_size(const World *world, size_t vehicle);

// The vehicles that a ghost's sensors or hull could meet in that request. NULL if there is no fleet
// or no request.
Gpool__Nearby *draft_nearby(const World *world, const Ghost *ghost, const SenseRequest *request,
                            Scratch *scratch);

#endif
