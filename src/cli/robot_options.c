#include "cli/robot_options.h"

#include "link/spec.h"
#include "scene/rig_pick.h"
#include "synth/synthesizer.h"

#include <stdlib.h>

static bool check_link(const char *link, Error *error) {
    LinkSpec spec;
    return link_spec_parse(link, &spec, error);
}

static Rig *open_rig(const Arguments *arguments, const Scene *scene, Error *error) {
    const char *path = option_text(arguments, "rig"), *name = option_text(arguments, "robot");
    if (path)
        return rig_load(path, scene, name, check_link, error);
    return rig_pick(scene, name, error);
}

Rig *read_robot_or_vehicle_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                                   Error *error) {
    Rig *rig = open_rig(arguments, scene, error);
    if (!rig)
        return NULL;
    *robot = rig_robot(rig);
    if (rig->pose_timeout == 0)
        rig->pose_timeout = DEFAULT_POSE_TIMEOUT;
    int fusion = (int)robot->fusion, localize = (int)robot->localize;
    const Command *command = arguments->command;
    if ((command_option(command, "--fusion") &&
         !(option_choice(arguments, "fusion", FUSION_MODE_NAMES, &fusion, error) &&
           option_number(arguments, "guard", 0, 100, &rig->guard, error))) ||
        (command_option(command, "--localize") &&
         !option_choice(arguments, "localize", LOCALIZE_MODE_NAMES, &localize, error)) ||
        (localize && robot->pool.shape == POOL_NONE &&
         !FAIL(error, ERROR_INPUT,
               "'localize: walls' needs a pool; give the scene or the rig one, as in 'pool: {size: "
               "[10, 5, 1.5]}'")) ||
        (command_option(command, "--pose-timeout") &&
         !option_seconds(arguments, "pose-timeout", 60, &rig->pose_timeout, error))) {
        free(rig);
        return NULL;
    }
    robot->fusion = rig->vehicle[0] ? FUSION_VIRTUAL : (FusionMode)fusion;
    robot->localize = rig->vehicle[0] ? LOCALIZE_NONE : (LocalizeMode)localize;
    return rig;
}

Rig *read_robot_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                        Error *error) {
    Rig *rig = read_robot_or_vehicle_options(arguments, scene, robot, error);
    if (!rig || !rig->vehicle[0])
        return rig;
    scene_pick_robot(scene, rig->vehicle, error); // for its refusal
    free(rig);
    return NULL;
}
