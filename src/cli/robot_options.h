// The options of the commands that have a robot. Each has RIG_OPTIONS, and any of the rest.
#ifndef GHOSTPOOL_CLI_ROBOT_OPTIONS_H
#define GHOSTPOOL_CLI_ROBOT_OPTIONS_H

#include "cli/command.h"
#include "scene/rig.h"

// clang-format off
#define RIG_OPTIONS                                                                    \
    {"rig", "FILE", "the poolside's wiring, and where the robot starts"},              \
    {"robot", "NAME", "which robot, if the scene has several"}
#define FUSION_OPTIONS                                                                 \
    {"fusion", "min|open|virtual", "in place of the scene's"},                         \
    {"guard", "METRES", "open fusion hides no real hit this near (1)"}
#define POSE_TIMEOUT_OPTION {"pose-timeout", "SECONDS", "how long a pose stays fresh (1)"}
#define ROBOT_OPTIONS                                                                  \
    RIG_OPTIONS, FUSION_OPTIONS,                                                       \
    {"localize", "none|walls", "in place of the scene's"},                             \
    POSE_TIMEOUT_OPTION
// clang-format on

// Reads the rig, or makes an empty one, and gives its robot with the options applied. Flags go
// before the rig, whose `pose_timeout` is then set. The caller frees it. NULL with ERROR_INPUT.
Rig *read_robot_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                        Error *error);
// The same, but the robot may be a virtual vehicle.
Rig *read_robot_or_vehicle_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                                   Error *error);

#endif
