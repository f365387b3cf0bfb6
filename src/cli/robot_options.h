// The options that every command with a robot has.
#ifndef GHOSTPOOL_CLI_ROBOT_OPTIONS_H
#define GHOSTPOOL_CLI_ROBOT_OPTIONS_H

#include "cli/command.h"
#include "scene/scene.h"

// clang-format off
#define ROBOT_OPTIONS                                                                \
    {"robot", "NAME", "which robot, if the scene has several"},                      \
    {"fusion", "MODE", "min or virtual, in place of the scene's"},                   \
    {"pose-timeout", "SECONDS", "how long a pose stays fresh (1)"}
// clang-format on

// Picks the scene's robot and applies the options to it.
bool read_robot_options(const Arguments *arguments, const Scene *scene, RobotSpec *robot,
                        double *pose_timeout, Error *error);

#endif
