#include "scene/any_robot.h"

#include "scene/group.h"

bool scene_pick_any_robot(const Scene *scene, const char *name, AnyRobot *robot, Error *error) {
    name = name && name[0] ? name : NULL;
    if (!name && scene->robot_count == 0 && scene->vehicle_count > 0) {
        group_member_name(scene->groups, 0, robot->name);
        robot->spec = scene->groups->spec;
        robot->devices = scene->groups->devices;
        return scene->vehicle_count == 1 ||
               FAIL(error, ERROR_INPUT, "there are several vehicles, so name one, such as '%s'",
                    robot->name);
    }
    size_t vehicle = 0;
    const Group *group = name ? scene_find_vehicle(scene, name, &vehicle) : NULL;
    if (!(robot->spec = group ? group->spec : scene_pick_robot(scene, name, error)))
        return false;
    name_copy(robot->name, name ? name : robot->spec->name);
    robot->devices = group ? group->devices : scene_devices(scene, robot->name);
    return true;
}
