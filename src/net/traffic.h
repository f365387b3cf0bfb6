// Vehicles' poses as gpool.Traffic packs them.
#ifndef GHOSTPOOL_NET_TRAFFIC_H
#define GHOSTPOOL_NET_TRAFFIC_H

#include "base/robot_spec.h"
#include "fleet.pb-c.h"

enum { TRAFFIC_POSE_SIZE = 20 };
enum { TRAFFIC_IN_CONTACT = 1, TRAFFIC_DIVERGED = 2, TRAFFIC_DRIVEN = 4 };
enum { TRAFFIC_AWAY = 8, TRAFFIC_UNSEEN = 16 };

void traffic_write_pose(uint8_t bytes[TRAFFIC_POSE_SIZE], Pose pose);

// 0 for NULL.
size_t traffic_count(const Gpool__Traffic *traffic);
// `index` counts from the message's `first`. False if it is not sane.
bool traffic_read_pose(const Gpool__Traffic *traffic, size_t index, Pose *pose);

// The group of a vehicle, or NULL; and its name.
const Gpool__VehicleGroup *traffic_find_group(Gpool__VehicleGroup *const *groups, size_t count,
                                              size_t vehicle, char name[NAME_SIZE]);

#endif
