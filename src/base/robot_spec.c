#include "base/robot_spec.h"

#include <string.h>

const char *const FUSION_MODE_NAMES[] = {"min", "virtual", "open", NULL};
const char *const LOCALIZE_MODE_NAMES[] = {"none", "walls", NULL};
const char *const SENSOR_TYPE_NAMES[] = {"range", "ping360", "dvl", "ring", NULL};

bool name_copy(char name[NAME_SIZE], const char *text) {
    size_t length = strnlen(text, NAME_SIZE);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == 0x7f)
            return false;
    if (length == 0 || length == NAME_SIZE)
        return false;
    memcpy(name, text, length + 1);
    return true;
}

Pose sensor_beam_mount(const SensorSpec *sensor, double bearing) {
    if (sensor->type == SENSOR_RANGE)
        return sensor->mount;
    double pitch = sensor->type == SENSOR_DVL ? DVL_TILT - PI / 2 : 0;
    return pose_compose(sensor->mount,
                        (Pose){.attitude = quat_from_rpy((Vec3){0, pitch, bearing})});
}

size_t robot_range_sensors(const RobotSpec *robot, size_t indices[MOST_SENSORS]) {
    size_t count = 0;
    for (size_t i = 0; i < robot->sensor_count; i++)
        if (robot->sensors[i].type == SENSOR_RANGE)
            indices[count++] = i;
    return count;
}
