#include "net/traffic.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

static const double FULL_SCALE = 32767;

typedef struct {
    uint32_t position[3];
    uint16_t attitude[4];
} Packed;
_Static_assert(sizeof(Packed) == TRAFFIC_POSE_SIZE, "it is the wire's layout");

void traffic_write_pose(uint8_t bytes[TRAFFIC_POSE_SIZE], Pose pose) {
    const float position[] = {(float)pose.position.x, (float)pose.position.y,
                              (float)pose.position.z};
    const double attitude[] = {pose.attitude.w, pose.attitude.x, pose.attitude.y, pose.attitude.z};
    Packed packed;
    memcpy(packed.position, position, sizeof position);
    for (size_t i = 0; i < 3; i++)
        packed.position[i] = htole32(packed.position[i]);
    for (size_t i = 0; i < 4; i++)
        packed.attitude[i] =
            htole16((uint16_t)(int)(attitude[i] * FULL_SCALE + copysign(0.5, attitude[i])));
    memcpy(bytes, &packed, sizeof packed);
}

size_t traffic_count(const Gpool__Traffic *traffic) {
    return traffic ? traffic->poses.len / TRAFFIC_POSE_SIZE : 0;
}

bool traffic_read_pose(const Gpool__Traffic *traffic, size_t index, Pose *pose) {
    Packed packed;
    float position[3];
    double attitude[4];
    memcpy(&packed, traffic->poses.data + index * sizeof packed, sizeof packed);
    for (size_t i = 0; i < 3; i++)
        packed.position[i] = le32toh(packed.position[i]);
    memcpy(position, packed.position, sizeof position);
    for (size_t i = 0; i < 4; i++)
        attitude[i] = (int16_t)le16toh(packed.attitude[i]);
    *pose = (Pose){{position[0], position[1], position[2]},
                   quat_unit((Quat){attitude[0], attitude[1], attitude[2], attitude[3]})};
    return pose_is_sane(*pose);
}

const Gpool__VehicleGroup *traffic_find_group(Gpool__VehicleGroup *const *groups, size_t count,
                                              size_t vehicle, char name[NAME_SIZE]) {
    for (size_t i = 0; i < count; vehicle -= groups[i++]->count) {
        if (vehicle >= groups[i]->count)
            continue;
        const char *stem = groups[i]->robot ? groups[i]->robot->name : "";
        if (groups[i]->count == 1)
            snprintf(name, NAME_SIZE, "%s", stem);
        else
            snprintf(name, NAME_SIZE, "%s-%zu", stem, vehicle + 1);
        return groups[i];
    }
    return NULL;
}
