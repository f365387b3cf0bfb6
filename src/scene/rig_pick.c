#include "scene/rig_pick.h"

#include "scene/group.h"

Rig *rig_pick(const Scene *scene, const char *name, Error *error) {
    size_t vehicle = 0, count = 0;
    if (!name && scene->robot_count == 0 && scene->vehicle_count == 1)
        name = scene->groups[0].spec->name;
    const Group *group = name ? scene_find_vehicle(scene, name, &vehicle) : NULL;
    if (group) {
        Rig *rig = rig_new(group->spec);
        rig->pose = POSE_OF_VEHICLE;
        rig->allow |= 1u << FUSION_VIRTUAL;
        name_copy(rig->vehicle, name);
        return rig;
    }
    if (scene->robot_count > 0 || scene->vehicle_count == 0) {
        const RobotSpec *robot = scene_pick_robot(scene, name, error);
        return robot ? rig_new(robot) : NULL;
    }
    char first[NAME_SIZE];
    group_member_name(&scene->groups[0], 0, first);
    if (!name || scene_pick_vehicles(scene, name, &vehicle, &count, error))
        error_set(error, ERROR_INPUT, "there are several vehicles, so name one, as in --robot %s",
                  first);
    return NULL;
}
