// The options that every command with a robot has.
#ifndef GHOSTPOOL_CLI_ROBOT_OPTIONS_H
#define GHOSTPOOL_CLI_ROBOT_OPTIONS_H

#include "cli/command.h"
#include "scene/rig.h"

// clang-format off
#define ROBOT_OPTIONS                                                                \
    {"rig", "FILE", "the poolside's wiring, and where the robot starts"},            \
    {"robot", "NAME", "which robot, if the scene has several"},                      \
    {"fusion", "MODE", "min, open or virtual, in place of the scene's"},             \
    {"localize", "MODE", "none or walls, in place of the scene's"},                  \
    {"guard", "METRES", "open fusion hides no real hit this near (1)"},              \
    {"pose-timeout", "SECONDS", "how long a pose stays fresh (1)"}
// clang-format on

// Reads the rig, or makes an empty one, and gives its robot with the options applied. Flags go
// before the rig, whose `pose_timeout` is then set. The caller frees it. NULL with ERROR_INPUT.
Rig *read_robot_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                        Error *error);
// The same, but the robot may be a virtual vehicle.
Rig *read_robot_or_vehicle_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                                   Error *error);

#endif
