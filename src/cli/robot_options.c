#include "cli/robot_options.h"

#include "synth/synthesizer.h"

bool read_robot_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                        double *pose_timeout, Error *error) {
    const RobotSpec *listed = scene_pick_robot(scene, option_text(arguments, "robot"), error);
    if (!listed)
        return false;
    *robot = *listed;
    *pose_timeout = DEFAULT_POSE_TIMEOUT;
    int fusion = (int)robot->fusion;
    if (!option_choice(arguments, "fusion", FUSION_MODE_NAMES, &fusion, error))
        return false;
    robot->fusion = (FusionMode)fusion;
    return option_seconds(arguments, "pose-timeout", 60, pose_timeout, error);
}
